// Makes PyTorch take its memory on a GPU from a pool that the referee can read. PyTorch's own MemPool cannot do
// that for CUDA graphs, which have pools of their own. So this replaces the two functions under all of its pools.
#include "harness/runner/python/output_pool.hpp"

#include <dlfcn.h>

#include <array>

#include "harness/backends/device.hpp"
#include "harness/runner/python/block_list.hpp"
#include "harness/runner/python/imports.hpp"

namespace opjudge {
namespace {

// PyTorch calls under a lock of its own.
struct OutputPool {
  BlockList blocks;
  int (*allocate_outside)(void**, std::size_t) = nullptr;
  int (*free_outside)(void*) = nullptr;
} output_pool;

int allocate_in_pool(void** start, std::size_t bytes) {
  *start = output_pool.blocks.take(bytes);
  return *start != nullptr ? 0 : output_pool.allocate_outside(start, bytes);
}

int free_in_pool(void* start) {
  if (!output_pool.blocks.give_back(static_cast<std::byte*>(start))) return output_pool.free_outside(start);
  try {
    device::synchronize();  // as the runtime's function does, and PyTorch relies on
  } catch (const std::exception&) {
    return output_pool.free_outside(nullptr);  // which has the device's error
  }
  return 0;
}

}  // namespace

void make_pytorch_allocate_from(std::span<std::byte> pool) {
  struct Runtime {
    const char *pytorchs_library, *allocate, *free;
  };
  constexpr std::array<Runtime, 2> runtimes{
      {{"libc10_cuda.so", "cudaMalloc", "cudaFree"}, {"libc10_hip.so", "hipMalloc", "hipFree"}}};
  for (const Runtime& runtime : runtimes) {
    void* library = dlopen(runtime.pytorchs_library, RTLD_NOW | RTLD_NOLOAD);
    if (library == nullptr) continue;
    output_pool = {BlockList(pool),
                   reinterpret_cast<decltype(OutputPool::allocate_outside)>(dlsym(library, runtime.allocate)),
                   reinterpret_cast<decltype(OutputPool::free_outside)>(dlsym(library, runtime.free))};
    replace_import(library, runtime.free, reinterpret_cast<void*>(free_in_pool));
    replace_import(library, runtime.allocate, reinterpret_cast<void*>(allocate_in_pool));
  }
}

}  // namespace opjudge
