// The referee's own work on a GPU.
#include <opjudge/primitives.hpp>

#include "harness/backends/gpu/runtime.hpp"
#include "harness/backends/instruments.hpp"

namespace opjudge {
namespace {

// A pool of the referee's own that keeps what it is given back, so that checking a call allocates nothing. Null
// where the runtime has no pools.
cudaMemPool_t pool() {
  static cudaMemPool_t made = []() -> cudaMemPool_t {
    cudaMemPoolProps properties{};
    properties.allocType = cudaMemAllocationTypePinned;
    properties.location.type = cudaMemLocationTypeDevice;
    properties.location.id = gpu::chosen_device();
    cudaMemPool_t result = nullptr;
    std::uint64_t keep_all = ~std::uint64_t{0};
    int supported = 0;
    const bool works =
        cudaDeviceGetAttribute(&supported, cudaDevAttrMemoryPoolsSupported, gpu::chosen_device()) == cudaSuccess &&
        supported != 0 && cudaMemPoolCreate(&result, &properties) == cudaSuccess &&
        cudaMemPoolSetAttribute(result, cudaMemPoolAttrReleaseThreshold, &keep_all) == cudaSuccess;
    static_cast<void>(cudaGetLastError());
    return works ? result : nullptr;
  }();
  return made;
}

__device__ unsigned never_written;

constexpr unsigned read_threads = 512;
constexpr unsigned reads_per_thread = 4;
constexpr std::size_t vectors_per_block = std::size_t{read_threads} * reads_per_thread;

// A block reads one contiguous tile, with all of its reads in flight at once. On an H100, a grid-stride loop
// is 1.5% slower, so that an honest kernel could beat the floor.
__global__ void read_kernel(const uint4* vectors, std::size_t count) {
  const std::size_t first = blockIdx.x * vectors_per_block + threadIdx.x;
  unsigned seen = 0;
#pragma unroll
  for (std::size_t read = 0; read < reads_per_thread; ++read) {
    const std::size_t i = first + read * read_threads;
    const uint4 v = i < count ? vectors[i] : uint4{};
    seen += v.x ^ v.y ^ v.z ^ v.w;
  }
  if (seen == 0x9e3779b9U) never_written = seen;
}

}  // namespace

void* device_allocate(std::size_t bytes) {
  void* memory = nullptr;
  gpu::check(pool() != nullptr ? cudaMallocFromPoolAsync(&memory, bytes + 16, pool(), nullptr)
                               : cudaMalloc(&memory, bytes + 16),
             "allocating memory for a check");
  return memory;
}

void device_free(void* memory) noexcept {
  if (memory != nullptr) static_cast<void>(pool() != nullptr ? cudaFreeAsync(memory, nullptr) : cudaFree(memory));
}

void copy_bytes(void* to, const void* from, std::size_t bytes) {
  gpu::check(cudaMemcpy(to, from, bytes, cudaMemcpyDefault), "copying");
}

void detail::check_launch() { gpu::check(cudaGetLastError(), "launching a kernel of the referee's"); }

void detail::wait_for_kernels() { gpu::check(cudaStreamSynchronize(nullptr), "running a kernel of the referee's"); }

// Growing waits for the whole device, so the first size is one that the built-in operators do not pass.
void* detail::pinned_memory(std::size_t bytes) {
  thread_local void* memory = nullptr;
  thread_local std::size_t size = 0;
  if (bytes <= size) return memory;
  const char* doing = "allocating pinned memory";
  wait_for_kernels();
  size = 0;
  if (memory != nullptr) gpu::check(cudaFreeHost(std::exchange(memory, nullptr)), doing);
  const std::size_t larger = std::max(bytes, std::size_t{1} << 20U);
  gpu::check(cudaHostAlloc(&memory, larger, cudaHostAllocDefault), doing);
  size = larger;
  return memory;
}

namespace device {

void plain_read(const std::byte* memory, std::size_t bytes) {
  const std::size_t count = bytes / sizeof(uint4);
  const unsigned blocks = detail::blocks_for(count, vectors_per_block, 0x7fffffff);
  read_kernel<<<blocks, read_threads>>>(reinterpret_cast<const uint4*>(memory), count);
  detail::check_launch();
}

void plain_copy(std::byte* to, const std::byte* from, std::size_t bytes) {
  gpu::check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice, nullptr), "copying");
}

void trim_scratch() {
  gpu::check(cudaDeviceSynchronize(), "waiting for the device");
  if (pool() != nullptr) gpu::check(cudaMemPoolTrimTo(pool(), 0), "releasing memory");
}

}  // namespace device
}  // namespace opjudge
