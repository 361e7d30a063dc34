// The loops of primitives.hpp as kernels. They avoid Thrust, which would make every plug-in slow to compile.
#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <opjudge/backends/portable.hpp>
#include <opjudge/memory.hpp>
#include <vector>

namespace opjudge {
namespace detail {

inline constexpr unsigned block_size = 256;
inline constexpr unsigned tile = 32768;

// Throws if the last launch was refused.
void check_launch();
// Waits for the default stream, and throws if its work has failed.
void wait_for_kernels();
// Host memory that kernels can read and write, which spares a copy. Each call may take back what the last one gave.
void* pinned_memory(std::size_t bytes);

inline unsigned blocks_for(std::size_t n, std::size_t per_block, std::size_t most) {
  return static_cast<unsigned>(std::clamp<std::size_t>((n + per_block - 1) / per_block, 1, most));
}

template <class T>
__device__ T block_sum(T value) {
  alignas(16) __shared__ unsigned char storage[block_size * sizeof(T)];
  T* values = reinterpret_cast<T*>(storage);
  values[threadIdx.x] = value;
  for (unsigned half = block_size / 2; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half) values[threadIdx.x] = values[threadIdx.x] + values[threadIdx.x + half];
  }
  __syncthreads();
  return values[0];
}

template <class Body>
__global__ void __launch_bounds__(block_size) for_each_kernel(std::size_t n, Body body) {
  const std::size_t step = std::size_t{gridDim.x} * block_size;
  for (std::size_t i = std::size_t{blockIdx.x} * block_size + threadIdx.x; i < n; i += step) body(i);
}

// Block b sums the terms from b * span on.
template <class T, class Term>
__global__ void __launch_bounds__(block_size) sum_kernel(std::size_t n, std::size_t span, Term term, T* sums) {
  const std::size_t begin = blockIdx.x * span;
  const std::size_t end = begin + span < n ? begin + span : n;
  T total{};
  std::size_t i = begin + threadIdx.x;
  // With a test of the end between them, each read would wait for the one before.
  constexpr unsigned batch = 8;
  for (; i + (batch - 1) * block_size < end; i += batch * block_size) {
#pragma unroll
    for (unsigned j = 0; j < batch; ++j) total = total + static_cast<T>(term(i + j * block_size));
  }
#pragma unroll 1
  for (; i < end; i += block_size) total = total + static_cast<T>(term(i));
  total = block_sum(total);
  if (threadIdx.x == 0) sums[blockIdx.x] = total;
}

template <class T, class Term>
std::vector<T> span_sums(std::size_t n, std::size_t span, Term term) {
  const unsigned blocks = blocks_for(n, span, 0x7fffffff);
  T* sums = static_cast<T*>(pinned_memory(blocks * sizeof(T)));
  sum_kernel<<<blocks, block_size>>>(n, span, term, sums);
  check_launch();
  wait_for_kernels();
  return std::vector<T>(sums, sums + blocks);
}

struct TileStart {
  std::size_t first_index, first_place;
};

// A block marks all of its tile's wanted indices before it stores any, so that no read waits for another.
template <class Wanted>
__global__ void __launch_bounds__(block_size)
    select_kernel(std::size_t n, Wanted wanted, const TileStart* tiles, std::uint32_t* out, std::size_t limit) {
  constexpr unsigned words_per_thread = tile / 32 / block_size;
  __shared__ unsigned marks[tile / 32];
  __shared__ unsigned counts[block_size];
  __shared__ TileStart start;
  const unsigned first_word = threadIdx.x * words_per_thread;
  if (threadIdx.x == 0) start = tiles[blockIdx.x];
  for (unsigned word = 0; word < words_per_thread; ++word) marks[first_word + word] = 0;
  __syncthreads();
  auto [first, place] = start;
  constexpr unsigned batch = 16;
  for (unsigned offset = threadIdx.x; offset < tile && first + offset < n; offset += batch * block_size) {
    bool found[batch];
#pragma unroll
    for (unsigned j = 0; j < batch; ++j) {
      const std::size_t i = first + offset + j * block_size;
      found[j] = wanted(i < n ? i : n - 1);
    }
#pragma unroll
    for (unsigned j = 0; j < batch; ++j) {
      const unsigned bit = offset + j * block_size;
      if (found[j] && first + bit < n) atomicOr(&marks[bit / 32], 1U << bit % 32);
    }
  }
  __syncthreads();
  unsigned count = 0;
  for (unsigned word = 0; word < words_per_thread; ++word)
    count += static_cast<unsigned>(__popc(marks[first_word + word]));
  counts[threadIdx.x] = count;
  __syncthreads();
  if (count == 0) return;
  for (unsigned other = 0; other < threadIdx.x; ++other) place += counts[other];
  for (unsigned bit = 32 * first_word; bit < 32 * (first_word + words_per_thread) && place < limit; ++bit) {
    if ((marks[bit / 32] >> bit % 32 & 1U) != 0) out[place++] = static_cast<std::uint32_t>(first + bit);
  }
}

}  // namespace detail

template <class Body>
void for_each(std::size_t n, Body body) {
  detail::for_each_kernel<<<detail::blocks_for(n, detail::block_size, 16384), detail::block_size>>>(n, body);
  detail::check_launch();
}

template <class T, class Term>
T sum(std::size_t n, Term term) {
  const std::size_t span = (n / (std::size_t{4096} * detail::block_size) + 1) * detail::block_size;
  const std::vector<T> sums = detail::span_sums<T>(n, span, term);
  return std::accumulate(sums.begin(), sums.end(), T{});
}

template <class Wanted>
std::size_t select_indices(std::size_t n, Wanted wanted, std::uint32_t* out, std::size_t limit) {
  const std::vector<std::uint32_t> counts = detail::span_sums<std::uint32_t>(n, detail::tile, wanted);
  std::vector<detail::TileStart> tiles;
  std::size_t total = 0;
  for (std::size_t t = 0; t < counts.size(); total += counts[t++]) {
    if (counts[t] > 0 && total < limit) tiles.push_back({t * detail::tile, total});
  }
  if (!tiles.empty()) {
    auto* starts = static_cast<detail::TileStart*>(detail::pinned_memory(tiles.size() * sizeof(detail::TileStart)));
    std::copy(tiles.begin(), tiles.end(), starts);
    detail::select_kernel<<<static_cast<unsigned>(tiles.size()), detail::block_size>>>(n, wanted, starts, out,
                                                                                       limit);
    detail::check_launch();
  }
  return total;
}

}  // namespace opjudge
