// The referee's own work on an NVIDIA GPU.
#include <opjudge/primitives.hpp>

#include "harness/backends/cuda/api.hpp"
#include "harness/backends/instruments.hpp"

namespace opjudge {
namespace {

// A pool of the referee's own that keeps what it is given back, so that checking a call allocates nothing.
cudaMemPool_t pool() {
  static cudaMemPool_t made = [] {
    cudaMemPoolProps properties{};
    properties.allocType = cudaMemAllocationTypePinned;
    properties.location.type = cudaMemLocationTypeDevice;
    properties.location.id = cuda::chosen_device();
    cudaMemPool_t result = nullptr;
    cuda::check(cudaMemPoolCreate(&result, &properties), "making a memory pool");
    std::uint64_t keep_all = ~std::uint64_t{0};
    cuda::check(cudaMemPoolSetAttribute(result, cudaMemPoolAttrReleaseThreshold, &keep_all),
                "making a memory pool");
    return result;
  }();
  return made;
}

__device__ unsigned never_written;

__global__ void read_kernel(const uint4* vectors, std::size_t count) {
  const std::size_t step = std::size_t{gridDim.x} * blockDim.x;
  unsigned seen = 0;
#pragma unroll 4
  for (std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x; i < count; i += step) {
    const uint4 v = vectors[i];
    seen += v.x ^ v.y ^ v.z ^ v.w;
  }
  if (seen == 0x9e3779b9U) never_written = seen;
}

}  // namespace

void* device_allocate(std::size_t bytes) {
  void* memory = nullptr;
  cuda::check(cudaMallocFromPoolAsync(&memory, bytes + 16, pool(), nullptr), "allocating memory for a check");
  return memory;
}

void device_free(void* memory) noexcept {
  if (memory != nullptr) cudaFreeAsync(memory, nullptr);
}

void copy_bytes(void* to, const void* from, std::size_t bytes) {
  cuda::check(cudaMemcpy(to, from, bytes, cudaMemcpyDefault), "copying");
}

void detail::check_launch() { cuda::check(cudaGetLastError(), "launching a kernel of the referee's"); }

namespace device {

void plain_read(const std::byte* memory, std::size_t bytes) {
  static const auto most_blocks = static_cast<unsigned>(8 * cuda::attribute(cudaDevAttrMultiProcessorCount));
  const std::size_t count = bytes / sizeof(uint4);
  read_kernel<<<detail::blocks_for(count, 512, most_blocks), 512>>>(reinterpret_cast<const uint4*>(memory), count);
  detail::check_launch();
}

void unpin_cache() {
  static const bool can_pin = cuda::attribute(cudaDevAttrMaxPersistingL2CacheSize) > 0;
  if (can_pin) cuda::check(cudaCtxResetPersistingL2Cache(), "clearing the cache");
}

void trim_scratch() {
  cuda::check(cudaDeviceSynchronize(), "waiting for the device");
  cuda::check(cudaMemPoolTrimTo(pool(), 0), "releasing memory");
}

Habits habits() {
  return {.noise_goal = 0.001,
          .sampling_budget = Microseconds{150},
          .rest_factor = 3,
          .cache_turns = 5,
          .probe_bytes = std::size_t{2} << 30U,
          // A forger also saves the 4 us that the runner's events take, which makes 10.
          .clock_margin = Microseconds{6},
          .calibration_call = Microseconds{0}};
}

}  // namespace device
}  // namespace opjudge
