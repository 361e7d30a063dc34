// The loops of primitives.hpp over OpenMP.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <opjudge/backends/portable.hpp>
#include <vector>

namespace opjudge {
namespace detail {

// Less work than this is not worth waking a thread for.
inline constexpr std::size_t tile = 16384;

inline std::size_t tile_count(std::size_t n) { return (n + tile - 1) / tile; }

#ifdef __x86_64__
// The product is built for any x86-64, so its loops are compiled a second time for AVX2.
template <class Work>
__attribute__((target("avx2"), flatten)) void run_wide(Work work, std::size_t begin, std::size_t end) {
  work(begin, end);
}
#endif

template <class Work>
void for_each_tile(std::size_t n, Work work) {
  const std::size_t tiles = tile_count(n);
#pragma omp parallel for schedule(static) if (tiles > 4)
  for (std::size_t t = 0; t < tiles; ++t) {
    const std::size_t end = std::min(n, (t + 1) * tile);
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2")) {
      run_wide(work, t * tile, end);
      continue;
    }
#endif
    work(t * tile, end);
  }
}

template <class T, class Term>
std::vector<T> tile_sums(std::size_t n, Term term) {
  std::vector<T> sums(tile_count(n));
  for_each_tile(n, [term, out = sums.data()](std::size_t begin, std::size_t end) {
    T total{};
    for (std::size_t i = begin; i < end; ++i) total = total + static_cast<T>(term(i));
    out[begin / tile] = total;
  });
  return sums;
}

}  // namespace detail

template <class Body>
void for_each(std::size_t n, Body body) {
  detail::for_each_tile(n, [body](std::size_t begin, std::size_t end) {
#ifndef __clang__
#pragma GCC ivdep
#endif
    for (std::size_t i = begin; i < end; ++i) body(i);
  });
}

template <class T, class Term>
T sum(std::size_t n, Term term) {
  const std::vector<T> sums = detail::tile_sums<T>(n, term);
  return std::accumulate(sums.begin(), sums.end(), T{});
}

template <class Wanted>
std::size_t select_indices(std::size_t n, Wanted wanted, std::uint32_t* out, std::size_t limit) {
  const std::vector<std::uint32_t> counts = detail::tile_sums<std::uint32_t>(n, wanted);
  std::vector<std::size_t> starts(counts.size() + 1);
  std::inclusive_scan(counts.begin(), counts.end(), starts.begin() + 1, std::plus{}, std::size_t{0});
  detail::for_each_tile(n, [&](std::size_t begin, std::size_t end) {
    const std::size_t stop = std::min(limit, starts[begin / detail::tile + 1]);
    for (std::size_t i = begin, next = starts[begin / detail::tile]; i < end && next < stop; ++i) {
      if (wanted(i)) out[next++] = static_cast<std::uint32_t>(i);
    }
  });
  return starts.back();
}

}  // namespace opjudge
