// Keeps the GPU busy while the host queues a call.
#include "harness/backends/cuda/api.hpp"
#include "harness/backends/cuda/timer.cuh"

namespace opjudge::cuda {
namespace {

__global__ void wait_kernel(Nanoseconds duration) {
  for (const Nanoseconds start = now(); now() - start < duration;) {
  }
}

}  // namespace

void queue_wait(std::chrono::nanoseconds duration) {
  wait_kernel<<<1, 1>>>(static_cast<Nanoseconds>(duration.count()));
  check(cudaGetLastError(), "starting the clock");
}

}  // namespace opjudge::cuda
