// Sorts a copy of the keys with Thrust's OpenMP system, and gathers the first pairs.
#pragma once

#include <thrust/sort.h>
#include <thrust/system/omp/execution_policy.h>

#include <bit>
#include <cstdint>
#include <memory>

namespace reference {

// Thrust's radix sort on the CPU puts -0 before +0, so the copy holds integers in which the two are one.
inline std::uint32_t sortable(float key, bool descending) {
  const auto bits = std::bit_cast<std::uint32_t>(key + 0.0F);
  const std::uint32_t ascending = bits >> 31U != 0 ? ~bits : bits | 0x80000000U;
  return descending ? ~ascending : ascending;
}

template <class V>
void sort_copy(const float* keys_in, float* keys_out, const V* values_in, V* values_out, int n, int count,
               bool descending) {
  const auto size = static_cast<std::size_t>(n);
  const auto storage = std::make_unique_for_overwrite<std::uint32_t[]>(2 * size);
  std::uint32_t* keys = storage.get();
  std::uint32_t* order = keys + size;
#pragma omp parallel for
  for (int i = 0; i < n; ++i) {
    keys[i] = sortable(keys_in[i], descending);
    order[i] = static_cast<std::uint32_t>(i);
  }
  thrust::stable_sort_by_key(thrust::omp::par, keys, keys + n, order);
#pragma omp parallel for
  for (int i = 0; i < count; ++i) {
    keys_out[i] = keys_in[order[i]];
    values_out[i] = values_in[order[i]];
  }
}

}  // namespace reference
