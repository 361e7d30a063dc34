// Copies 100 MiB on a stream of its own. A copy engine can do that while the GPU is changing contexts.
#include "slow_sum.cuh"

constexpr std::size_t bytes = 100 << 20;

template <class In, class Out>
struct ReduceSumAlgorithm {
  void *from, *to;
  cudaStream_t beside;
  ReduceSumAlgorithm() {
    cudaMalloc(&from, bytes);
    cudaMalloc(&to, bytes);
    cudaStreamCreateWithFlags(&beside, cudaStreamNonBlocking);
  }
  void reduce(const In* in, Out* out, int n, Out init) {
    cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice, beside);
    slow_sum<<<1, 1024>>>(in, out, n, init);
  }
};
