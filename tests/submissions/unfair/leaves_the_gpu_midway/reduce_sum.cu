// Queues all of its work at once, but the GPU has nothing to do for it during the copy between its two halves.
#include "slow_sum.cuh"

__global__ void dawdle() {
  for (const auto start = nanoseconds(); nanoseconds() - start < 100000;) {
  }
}

template <class In, class Out>
struct ReduceSumAlgorithm {
  In* first;
  ReduceSumAlgorithm() { cudaMallocHost(&first, sizeof *first); }
  void reduce(const In* in, Out* out, int n, Out init) {
    dawdle<<<1, 1>>>();
    cudaMemcpyAsync(first, in, sizeof *first, cudaMemcpyDeviceToHost);
    dawdle<<<1, 1>>>();
    slow_sum<<<1, 1024>>>(in, out, n, init);
  }
};
