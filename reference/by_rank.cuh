// Selects on a GPU by sorting the keys' ranks with their indices, for a library's sort of unsigned integers.
#pragma once

#include "device_array.cuh"
#include "key_rank.hpp"

namespace reference {

inline unsigned blocks_for(std::size_t n) { return static_cast<unsigned>((n + 255) / 256); }
__device__ inline std::size_t own_element() { return std::size_t{blockIdx.x} * 256 + threadIdx.x; }

// If Rank is wider than a key, the row is above the key's rank.
template <class K, class Rank>
__global__ void rank_keys(const K* keys, Rank* ranks, std::uint32_t* indices, std::size_t n, std::size_t columns,
                          bool descending) {
  const std::size_t i = own_element();
  if (i >= n) return;
  ranks[i] = rank_of(keys[i], descending);
  if constexpr (sizeof(Rank) > sizeof(K)) ranks[i] |= i / columns << 32U;
  indices[i] = static_cast<std::uint32_t>(sizeof(Rank) > sizeof(K) ? i % columns : i);
}

// The first k of each row. With no values, it writes the columns.
template <class K, class V>
__global__ void gather_first(const std::uint32_t* indices, const K* keys, K* keys_out, const V* values,
                             V* values_out, std::size_t count, std::size_t columns, std::size_t k) {
  const std::size_t i = own_element();
  if (i >= count) return;
  const std::size_t start = i / k * columns;
  const std::uint32_t column = indices[start + i % k];
  keys_out[i] = keys[start + column];
  values_out[i] = values != nullptr ? values[start + column] : static_cast<V>(column);
}

struct Selection {
  int rows, columns, k;
  bool descending;
};

// sort(ranks, indices, n) is stable and in place.
template <class Rank, class K, class V, class Sort>
void select_by_rank(const K* keys, K* keys_out, const V* values, V* values_out, Selection wanted, Sort sort) {
  const auto rows = static_cast<std::size_t>(wanted.rows);
  const auto columns = static_cast<std::size_t>(wanted.columns);
  const auto k = static_cast<std::size_t>(wanted.k);
  const DeviceArray<Rank> ranks(rows * columns);
  const DeviceArray<std::uint32_t> indices(rows * columns);
  rank_keys<<<blocks_for(rows * columns), 256>>>(keys, ranks.data(), indices.data(), rows * columns, columns,
                                                 wanted.descending);
  sort(ranks.data(), indices.data(), rows * columns);
  gather_first<<<blocks_for(rows * k), 256>>>(indices.data(), keys, keys_out, values, values_out, rows * k, columns,
                                              k);
}

}  // namespace reference
