// Plain loops of cudaMemcpy, with no judge. Prints each one's GB/s.
#include <chrono>
#include <cstdio>

namespace {

constexpr size_t bytes = size_t{100} << 20U;

double rate(void* to, const void* from, int copies) {
  cudaMemcpy(to, from, bytes, cudaMemcpyDefault);
  cudaDeviceSynchronize();
  const auto start = std::chrono::steady_clock::now();
  for (int copy = 0; copy < copies; ++copy) cudaMemcpy(to, from, bytes, cudaMemcpyDefault);
  cudaDeviceSynchronize();
  return 1e-9 * bytes * copies / std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

}  // namespace

int main() {
  void* first = nullptr;
  void* second = nullptr;
  void* pinned = nullptr;
  if (cudaMalloc(&first, bytes) != cudaSuccess || cudaMalloc(&second, bytes) != cudaSuccess ||
      cudaMallocHost(&pinned, bytes) != cudaSuccess)
    return 1;
  std::printf("host_to_device_pinned %f\n", rate(first, pinned, 30));
  std::printf("device_to_host_pinned %f\n", rate(pinned, first, 30));
  std::printf("copy_read_plus_written %f\n", 2 * rate(second, first, 300));
}
