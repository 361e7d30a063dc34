// Waits for the GPU, and then queues 200 us of kernels and a copy of 4 MiB from the host. A copy engine can make
// that copy while the GPU is changing contexts.
#include "slow_sum.cuh"

constexpr std::size_t bytes = 4 << 20;

__global__ void spin(unsigned long long duration) {
  for (const auto start = nanoseconds(); nanoseconds() - start < duration;) {
  }
}

template <class In, class Out>
struct ReduceSumAlgorithm {
  void *on_host, *on_device;
  ReduceSumAlgorithm() {
    cudaMallocHost(&on_host, bytes);
    cudaMalloc(&on_device, bytes);
  }
  void reduce(const In* in, Out* out, int n, Out init) {
    slow_sum<<<1, 1024>>>(in, out, n, init);
    cudaDeviceSynchronize();
    spin<<<1, 1>>>(200'000);
    cudaMemcpyAsync(on_device, on_host, bytes, cudaMemcpyHostToDevice);
  }
};
