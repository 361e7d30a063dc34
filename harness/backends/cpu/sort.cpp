// The sorting primitive on the CPU. It has a file to itself because Thrust is slow to compile.
#include <thrust/sort.h>
#include <thrust/system/omp/execution_policy.h>

#include <opjudge/primitives.hpp>

namespace opjudge {

void stable_sort_pairs(std::uint32_t* keys, std::uint32_t* values, std::size_t n) {
  if (n < 4 * detail::tile) {
    thrust::stable_sort_by_key(thrust::seq, keys, keys + n, values);
  } else {
    thrust::stable_sort_by_key(thrust::omp::par, keys, keys + n, values);
  }
}

}  // namespace opjudge
