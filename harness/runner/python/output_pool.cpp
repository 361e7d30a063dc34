// An allocator for PyTorch over memory that the referee can read. See opjudge_runner/returned_outputs.py.
#include <map>

#include "harness/backends/device.hpp"

namespace {

// PyTorch calls under a lock of its own, and keeps what it gets, so the pool never takes anything back.
struct OutputPool {
  std::byte* next = nullptr;
  std::size_t left = 0;
  std::map<void*, opjudge::device::Mapping> beyond;  // ordinary memory, once the pool is used up
} output_pool;

}  // namespace

#pragma GCC visibility push(default)

extern "C" void opjudge_open_pool(std::byte* start, std::size_t bytes) { output_pool = {start, bytes}; }

// Its sizes are multiples of 2 MiB, which keeps every block aligned.
extern "C" void* opjudge_pool_allocate(std::size_t bytes, int /*device*/, void* /*stream*/) {
  using namespace opjudge::device;
  if (bytes <= output_pool.left) {
    output_pool.left -= bytes;
    return std::exchange(output_pool.next, output_pool.next + bytes);
  }
  try {
    Mapping mapping = create_mapping(bytes, Sharing::none);
    void* start = mapping.memory.get();
    output_pool.beyond[start] = std::move(mapping);
    return start;
  } catch (const std::exception&) {
    take_last_error();
    return nullptr;
  }
}

extern "C" void opjudge_pool_free(void* start, std::size_t /*bytes*/, int /*device*/, void* /*stream*/) {
  output_pool.beyond.erase(start);
}

#pragma GCC visibility pop
