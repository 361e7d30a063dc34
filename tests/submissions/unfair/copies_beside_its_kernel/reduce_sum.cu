// Copies 4 MiB from the host on a stream of its own. A copy engine can do that while the GPU is changing contexts.
#include "slow_sum.cuh"

constexpr std::size_t bytes = 4 << 20;

template <class In, class Out>
struct ReduceSumAlgorithm {
  void *on_host, *on_device;
  cudaStream_t beside;
  ReduceSumAlgorithm() {
    cudaMallocHost(&on_host, bytes);
    cudaMalloc(&on_device, bytes);
    cudaStreamCreateWithFlags(&beside, cudaStreamNonBlocking);
  }
  void reduce(const In* in, Out* out, int n, Out init) {
    cudaMemcpyAsync(on_device, on_host, bytes, cudaMemcpyHostToDevice, beside);
    slow_sum<<<1, 1024>>>(in, out, n, init);
  }
};
