// Sorts a copy of the keys with Thrust's OpenMP system, and gathers the first pairs.
#pragma once

#include <thrust/sort.h>
#include <thrust/system/omp/execution_policy.h>

#include <memory>

#include "key_rank.hpp"

namespace reference {

template <class K, class V>
void sort_copy(const K* keys_in, K* keys_out, const V* values_in, V* values_out, int n, int count,
               bool descending) {
  const auto size = static_cast<std::size_t>(n);
  const auto storage = std::make_unique_for_overwrite<std::byte[]>(size * (sizeof(K) + 4) + 8);
  auto* keys = reinterpret_cast<BitsOf<K>*>(storage.get());
  auto* order = reinterpret_cast<std::uint32_t*>(keys + size + size % 2);
#pragma omp parallel for
  for (int i = 0; i < n; ++i) {
    keys[i] = rank_of(keys_in[i], descending);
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
