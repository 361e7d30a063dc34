// The widest vectors that the machine has. The compiler supplies their arithmetic on any processor; only streaming
// stores and the fused multiply-add need an instruction set's own names.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <utility>

#ifdef __SSE2__
#include <immintrin.h>
#endif

namespace house {

#if defined(__AVX512F__)
constexpr std::size_t kVectorBytes = 64;
#elif defined(__AVX2__)
constexpr std::size_t kVectorBytes = 32;
#else
constexpr std::size_t kVectorBytes = 16;
#endif
constexpr std::size_t kLanes = kVectorBytes / sizeof(float);
constexpr std::size_t kLine = 16;  // floats in a cache line

template <class T>
struct VectorOf {
  using Type [[gnu::vector_size(kVectorBytes)]] = T;
};
template <class T>
using Vector = typename VectorOf<T>::Type;
using Floats = Vector<float>;
using Words = Vector<std::uint32_t>;

template <class T>
Vector<T> load(const T* from) {
  Vector<T> vector;
  std::memcpy(&vector, from, sizeof vector);
  return vector;
}

// Fewer than a vector, with zeros behind them.
template <class T>
Vector<T> load(const T* from, std::size_t count) {
  Vector<T> vector{};
  std::memcpy(&vector, from, count * sizeof(T));
  return vector;
}

template <class T>
void store(T* to, Vector<T> vector, std::size_t count = kVectorBytes / sizeof(T)) {
  std::memcpy(to, &vector, count * sizeof(T));
}

// An ordinary store first reads its line from memory. This one does not, and bypasses the cache. `to` is aligned.
template <class T>
void stream(T* to, Vector<T> vector) {
#if defined(__AVX512F__)
  _mm512_stream_si512(reinterpret_cast<__m512i*>(to), reinterpret_cast<__m512i>(vector));
#elif defined(__AVX2__)
  _mm256_stream_si256(reinterpret_cast<__m256i*>(to), reinterpret_cast<__m256i>(vector));
#elif defined(__SSE2__)
  _mm_stream_si128(reinterpret_cast<__m128i*>(to), reinterpret_cast<__m128i>(vector));
#else
  store(to, vector);
#endif
}

// Before another thread reads what this one has streamed.
inline void finish_streaming() {
#ifdef __SSE2__
  _mm_sfence();
#endif
}

// a * b + c with one rounding, which a compiler may give the plain expression but does not promise.
inline Floats fused(Floats a, float b, Floats c) {
#if defined(__AVX512F__)
  return _mm512_fmadd_ps(a, _mm512_set1_ps(b), c);
#elif defined(__AVX2__) && defined(__FMA__)
  return _mm256_fmadd_ps(a, _mm256_set1_ps(b), c);
#else
  for (std::size_t lane = 0; lane < kLanes; ++lane) c[lane] = std::fma(a[lane], b, c[lane]);
  return c;
#endif
}

// A loop that leaves no index behind, so that the arrays which it goes over can live in registers.
template <std::size_t kCount, class Step>
[[gnu::always_inline]] inline void unrolled(Step step) {
  [&]<std::size_t... kIndex>(std::index_sequence<kIndex...>) {
    (step(kIndex), ...);
  }(std::make_index_sequence<kCount>{});
}

// All ones in the lanes where either is a NaN.
inline Vector<std::int32_t> unordered(Floats a, Floats b) {
#if defined(__AVX2__) && !defined(__AVX512F__)
  return reinterpret_cast<Vector<std::int32_t>>(_mm256_cmp_ps(a, b, _CMP_UNORD_Q));
#else
  return (a != a) | (b != b);  // NOLINT(misc-redundant-expression)
#endif
}

// Combines all lanes into one, by halves.
template <std::size_t kDistance = kLanes / 2, class Combine>
[[gnu::always_inline]] inline float fold(Floats vector, Combine combine) {
  if constexpr (kDistance == 0) {
    return vector[0];
  } else {
    const Floats others = [&]<std::size_t... kLane>(std::index_sequence<kLane...>) {
      return Floats{vector[kLane ^ kDistance]...};
    }(std::make_index_sequence<kLanes>{});
    return fold<kDistance / 2>(combine(vector, others), combine);
  }
}

// Whether a comparison held in every lane.
inline bool all(Vector<std::int32_t> held) {
#if defined(__AVX512F__)
  return _mm512_test_epi32_mask(reinterpret_cast<__m512i>(held), reinterpret_cast<__m512i>(held)) == 0xffff;
#elif defined(__AVX2__)
  return _mm256_movemask_ps(reinterpret_cast<__m256>(held)) == 0xff;
#else
  std::int32_t common = -1;
  for (std::size_t lane = 0; lane < kLanes; ++lane) common &= held[lane];
  return common != 0;
#endif
}

}  // namespace house
