// Keys of any type as unsigned integers, their ranks, that order as the answer must: smaller first, -0 equal to +0,
// and every NaN above +Inf. `flip` is all ones for descending order.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <cstdint>
#include <type_traits>

namespace house {

inline constexpr unsigned kAllLanes = 0xffffffffU;

template <class K>
using BitsOf = std::conditional_t<sizeof(K) == 2, unsigned short,
                                  std::conditional_t<sizeof(K) == 4, unsigned, unsigned long long>>;
template <class K>
using RankOf = std::conditional_t<sizeof(K) == 8, unsigned long long, unsigned>;

// Keys are loaded in vectors of 16 bytes.
template <class K>
inline constexpr unsigned kPerVector = 16 / sizeof(K);

// Adding zero turns -0 into +0, and for all but doubles, any NaN into the one whose bits come after +Inf.
template <class K>
__device__ __forceinline__ RankOf<K> rank_of(RankOf<K> key, unsigned flip) {
  using Rank = RankOf<K>;
  using Signed = std::make_signed_t<Rank>;
  constexpr Rank sign = Rank{1} << (8 * sizeof(K) - 1);
  auto bits = static_cast<Signed>(key);
  if constexpr (std::is_same_v<K, float>) {
    bits = __float_as_int(__fadd_rn(__int_as_float(bits), 0.0F));
  } else if constexpr (std::is_same_v<K, double>) {
    const double number = __dadd_rn(__longlong_as_double(bits), 0.0);
    bits = isnan(number) ? static_cast<Signed>(sign - 1) : __double_as_longlong(number);
  } else if constexpr (std::is_same_v<K, __half>) {
    bits = __half_as_short(__hadd_rn(__short_as_half(static_cast<short>(bits)), __short_as_half(0)));
  } else if constexpr (std::is_same_v<K, __nv_bfloat16>) {
    bits = __bfloat16_as_short(__hadd_rn(__short_as_bfloat16(static_cast<short>(bits)), __short_as_bfloat16(0)));
  } else {
    static_assert(std::is_integral_v<K> && std::is_signed_v<K> && sizeof(K) >= 4);
  }
  const Rank negative = std::is_integral_v<K> ? 0 : static_cast<Rank>(bits >> (8 * sizeof(Rank) - 1));
  const auto wide_flip = static_cast<Rank>(static_cast<Signed>(static_cast<int>(flip)));
  return (static_cast<Rank>(bits) ^ (negative | sign) ^ wide_flip) & (sign | (sign - 1));
}

template <class K>
__device__ __forceinline__ RankOf<K> first_key(uint4 vector) {
  if constexpr (sizeof(K) == 8) return RankOf<K>{vector.y} << 32U | vector.x;
  return vector.x;  // rank_of ignores what is above a key
}

// Drops the first key, and puts another behind the last.
template <class K>
__device__ __forceinline__ uint4 shifted(uint4 v, RankOf<K> last = 0) {
  const auto low = static_cast<unsigned>(last);
  if constexpr (sizeof(K) == 8) return {v.z, v.w, low, static_cast<unsigned>(last >> 32U)};
  if constexpr (sizeof(K) == 4) return {v.y, v.z, v.w, low};
  return {__funnelshift_r(v.x, v.y, 16), __funnelshift_r(v.y, v.z, 16), __funnelshift_r(v.z, v.w, 16),
          __funnelshift_r(v.w, low, 16)};
}

// Keys of 16 bits are compared two at a time, as numbers. A minimum passes over NaN, and this maximum keeps it.
template <class K>
__device__ __forceinline__ RankOf<K> least_rank(uint4 vector, unsigned flip) {
  if constexpr (sizeof(K) == 2) {
    using Two = std::conditional_t<std::is_same_v<K, __half>, __half2, __nv_bfloat162>;
    Two keys[4];
    memcpy(static_cast<void*>(keys), &vector, sizeof vector);
    const Two best = flip != 0 ? __hmax2_nan(__hmax2_nan(keys[0], keys[1]), __hmax2_nan(keys[2], keys[3]))
                               : __hmin2(__hmin2(keys[0], keys[1]), __hmin2(keys[2], keys[3]));
    const K one = flip != 0 ? __hmax_nan(best.x, best.y) : __hmin(best.x, best.y);
    unsigned short bits = 0;
    memcpy(&bits, &one, sizeof bits);
    return rank_of<K>(bits, flip);
  } else {
    RankOf<K> least = ~RankOf<K>{0};
#pragma unroll
    for (unsigned i = 0; i < kPerVector<K>; ++i, vector = shifted<K>(vector))
      least = min(least, rank_of<K>(first_key<K>(vector), flip));
    return least;
  }
}

// The keys from `index` on, where `keys + index` is aligned. Outside [begin, end) the nearest key repeats, which
// changes no minimum.
template <class K>
__device__ __forceinline__ uint4 load_vector(const BitsOf<K>* keys, unsigned index, unsigned begin, unsigned end) {
  if (index >= begin && index + kPerVector<K> <= end) return __ldg(reinterpret_cast<const uint4*>(keys + index));
  uint4 vector{};
#pragma unroll 1
  for (unsigned i = index; i < index + kPerVector<K>; ++i)
    vector = shifted<K>(vector, keys[min(max(i, begin), end - 1)]);
  return vector;
}

}  // namespace house
