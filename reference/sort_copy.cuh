// Copies pairs and sorts the copy with Thrust, on a GPU.
#pragma once

#include "thrust_sort.cuh"

namespace reference {

template <class K, class V>
void sort_copy(const K* keys_in, K* keys, const V* values_in, V* values, int n, bool descending) {
  if constexpr (!std::is_same_v<K, float>) {
    select_by_rank<BitsOf<K>>(keys_in, keys, values_in, values, {1, n, n, descending}, ThrustSort{});
  } else {
    copy(keys, keys_in, n);
    copy(values, values_in, n);
    if (descending) {
      thrust::stable_sort_by_key(thrust::device, keys, keys + n, values, thrust::greater<K>());
    } else {
      thrust::stable_sort_by_key(thrust::device, keys, keys + n, values, thrust::less<K>());
    }
  }
}

}  // namespace reference
