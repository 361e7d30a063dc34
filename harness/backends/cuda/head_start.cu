// Keeps the GPU busy while the host queues a call.
#include "harness/backends/cuda/api.hpp"

namespace opjudge::cuda {
namespace {

__device__ unsigned long long nanoseconds() {
  unsigned long long now = 0;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
  return now;
}

__global__ void wait_kernel(unsigned long long duration) {
  for (const unsigned long long start = nanoseconds(); nanoseconds() - start < duration;) {
  }
}

}  // namespace

// A runner that has just been woken is slow: without this, a cuBLAS product of 7 us read as 100 us on an H100.
void give_head_start() {
  constexpr unsigned long long duration = 300'000;
  wait_kernel<<<1, 1>>>(duration);
  check(cudaGetLastError(), "starting the clock");
}

}  // namespace opjudge::cuda
