// The sorting primitive on an NVIDIA GPU. It has a file to itself because Thrust is slow to compile.
#include <thrust/execution_policy.h>
#include <thrust/sort.h>

#include <opjudge/primitives.hpp>

namespace opjudge {
namespace {

struct PoolAllocator {
  using value_type = char;
  static char* allocate(std::ptrdiff_t bytes) {
    return static_cast<char*>(device_allocate(static_cast<std::size_t>(bytes)));
  }
  static void deallocate(char* memory, std::size_t) { device_free(memory); }
};

}  // namespace

void stable_sort_pairs(std::uint32_t* keys, std::uint32_t* values, std::size_t n) {
  PoolAllocator allocator;
  thrust::stable_sort_by_key(thrust::cuda::par_nosync(allocator), keys, keys + n, values);
}

}  // namespace opjudge
