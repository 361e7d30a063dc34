// Compares the keys in a thread's registers with each other and with a bound. They are compared as numbers, which
// takes about a third of the instructions that their ranks would.
#pragma once

#include "../keys.cuh"

namespace house::rows {

template <class K>
using PairOf = std::conditional_t<std::is_same_v<K, __half>, __half2, __nv_bfloat162>;

template <class To, class From>
__device__ __forceinline__ To bits_as(From from) {
  To to;
  memcpy(static_cast<void*>(&to), static_cast<const void*>(&from), sizeof to);
  return to;
}

// Keys that no other comes after: -Inf in descending order, and NaN in ascending.
template <class K>
__device__ __forceinline__ uint4 padding(unsigned flip) {
  constexpr unsigned lowest = sizeof(K) == 4 ? 0xff800000U : std::is_same_v<K, __half> ? 0xfc00fc00U : 0xff80ff80U;
  const unsigned word = flip != 0 ? lowest : ~0U;
  return {word, word, word, word};
}

__device__ __forceinline__ unsigned word_of(const uint4* vectors, unsigned word) {
  const uint4 vector = vectors[word / 4];
  return word % 4 == 0 ? vector.x : word % 4 == 1 ? vector.y : word % 4 == 2 ? vector.z : vector.w;
}

// Of two keys, or of two pairs of 16 bits. A minimum passes over NaN, and this maximum keeps it.
template <class K, bool kDescending>
__device__ __forceinline__ unsigned better(unsigned a, unsigned b) {
  if constexpr (sizeof(K) == 2) {
    const auto x = bits_as<PairOf<K>>(a);
    const auto y = bits_as<PairOf<K>>(b);
    return bits_as<unsigned>(kDescending ? __hmax2_nan(x, y) : __hmin2(x, y));
  } else if constexpr (kDescending) {
#if __CUDA_ARCH__ >= 800
    float greater = 0;
    asm("max.NaN.f32 %0, %1, %2;" : "=f"(greater) : "f"(__uint_as_float(a)), "f"(__uint_as_float(b)));
    return __float_as_uint(greater);
#else
    return isnan(__uint_as_float(a)) || __uint_as_float(a) > __uint_as_float(b) ? a : b;
#endif
  } else {
    return __float_as_uint(fminf(__uint_as_float(a), __uint_as_float(b)));
  }
}

template <class K, bool kDescending, unsigned kVectors>
__device__ __forceinline__ uint2 best_keys(const uint4 (&vectors)[kVectors]) {
  unsigned best[2] = {vectors[0].x, vectors[0].y};
#pragma unroll
  for (unsigned word = 2; word < 4 * kVectors; ++word)
    best[word % 2] = better<K, kDescending>(best[word % 2], word_of(vectors, word));
  if constexpr (sizeof(K) == 2) {
    best[0] = better<K, kDescending>(best[0], best[1]);
    best[1] = best[0] >> 16U;
  }
  return {best[0], best[1]};
}

// The least rank in each of a thread's two groups: the keys at even places, and those at odd places.
template <class K, unsigned kVectors>
__device__ __forceinline__ uint2 group_minima(const uint4 (&vectors)[kVectors], unsigned flip) {
  const uint2 best = flip != 0 ? best_keys<K, true>(vectors) : best_keys<K, false>(vectors);
  return {rank_of<K>(best.x, flip), rank_of<K>(best.y, flip)};
}

// A mask has a bit for each of up to 32 keys. Those of a pair are 16 bits apart, where one comparison puts them.
template <class K>
constexpr unsigned kVectorsPerMask = 32 / kPerVector<K>;

template <class K>
__device__ __forceinline__ unsigned bits_of_vector(unsigned vector) {
  return (sizeof(K) == 2 ? 0xf000fU : 0xfU) << (4 * vector);
}

// How far a bit's key is from the first, if the thread's vectors are `stride` vectors apart.
template <class K>
__device__ __forceinline__ unsigned offset_of_bit(unsigned bit, unsigned stride) {
  const unsigned in_vector = sizeof(K) == 2 ? bit % 4 * 2 + bit / 16 : bit % 4;
  return bit / 4 % kVectorsPerMask<K> * stride * kPerVector<K> + in_vector;
}

// Clears the highest bit, and returns which it was.
__device__ __forceinline__ unsigned take_bit(unsigned& mask) {
  const auto bit = static_cast<unsigned>(31 - __clz(static_cast<int>(mask)));
  mask ^= 1U << bit;
  return bit;
}

// The keys that are at most `bound`, or with kOrEqual false, less than it. No NaN is either.
template <class K, unsigned kVectors, bool kOrEqual>
__device__ __forceinline__ unsigned mask_below(const uint4* vectors, unsigned bound) {
  static_assert(kVectors <= kVectorsPerMask<K>);
  unsigned mask = 0;
#pragma unroll
  for (unsigned word = 0; word < 4 * kVectors; ++word) {
    if constexpr (sizeof(K) == 2) {
      const auto keys = bits_as<PairOf<K>>(word_of(vectors, word));
      const auto bounds = bits_as<PairOf<K>>(bound * 0x10001U);
      mask |= (kOrEqual ? __hle2_mask(keys, bounds) : __hlt2_mask(keys, bounds)) & (0x10001U << word);
    } else if constexpr (kOrEqual) {  // NOLINT(bugprone-branch-clone)
      // From a plain `if`, nvcc makes a quarter more instructions.
      asm("{.reg .pred p; setp.le.f32 p, %1, %2; @p add.u32 %0, %0, %3;}"
          : "+r"(mask)
          : "f"(__uint_as_float(word_of(vectors, word))), "f"(__uint_as_float(bound)), "r"(1U << word));
    } else {
      asm("{.reg .pred p; setp.lt.f32 p, %1, %2; @p add.u32 %0, %0, %3;}"
          : "+r"(mask)
          : "f"(__uint_as_float(word_of(vectors, word))), "f"(__uint_as_float(bound)), "r"(1U << word));
    }
  }
  return mask;
}

// The keys that come before the key `bound`, and with kWithTies those that equal it. If it is NaN, that is all of
// them in descending order, and none in ascending.
template <class K, unsigned kVectors, bool kWithTies = true>
__device__ __forceinline__ unsigned mask_within(const uint4* vectors, unsigned bound, unsigned flip) {
  constexpr unsigned words = ~0U >> (32 - 4 * kVectors);
  constexpr unsigned all = sizeof(K) == 2 ? words * 0x10001U : words;
  return flip != 0 ? all ^ mask_below<K, kVectors, !kWithTies>(vectors, bound)
                   : mask_below<K, kVectors, kWithTies>(vectors, bound);
}

// Registers cannot be indexed, so this is a tree of selections.
template <unsigned kWords, unsigned kFirst = 0>
__device__ __forceinline__ unsigned select_word(const uint4* vectors, unsigned word) {
  if constexpr (kWords == 1) {
    return word_of(vectors, kFirst);
  } else {
    const unsigned low = select_word<kWords / 2, kFirst>(vectors, word);
    const unsigned high = select_word<kWords / 2, kFirst + kWords / 2>(vectors, word);
    return (word & (kWords / 2)) != 0 ? high : low;
  }
}

template <class K, unsigned kVectors>
__device__ __forceinline__ unsigned key_of_bit(const uint4 (&vectors)[kVectors], unsigned bit) {
  return select_word<4 * kVectors>(vectors, bit) >> (sizeof(K) == 2 ? bit & 16U : 0);
}

}  // namespace house::rows
