// Keys of any type as unsigned integers, their ranks, that order as the answer must: smaller first, -0 equal to +0,
// and every NaN above +Inf.
#pragma once

#include <bit>
#include <cstdint>
#include <type_traits>

namespace house {

template <class K>
struct Ranking {
  using Bits = std::conditional_t<sizeof(K) == 2, std::uint16_t,
                                  std::conditional_t<sizeof(K) == 4, std::uint32_t, std::uint64_t>>;
  using Tag = std::conditional_t<sizeof(K) == 8, __uint128_t, std::uint64_t>;  // a rank above 32 other bits

  static constexpr Bits sign = Bits{1} << (8 * sizeof(K) - 1);
  static constexpr auto last = static_cast<Bits>(~Bits{0});

  Bits flip;  // all ones for descending

  explicit Ranking(bool descending) : flip(descending ? last : 0) {}

  Bits of(K key) const {
    const auto bits = std::bit_cast<Bits>(key);
    if constexpr (std::is_integral_v<K>) {
      return bits ^ sign ^ flip;
    } else {
      const auto magnitude = static_cast<Bits>(bits & ~sign);
      const auto number = static_cast<Bits>(bits == magnitude ? sign + magnitude : sign - magnitude);
      return static_cast<Bits>((magnitude > std::bit_cast<Bits>(static_cast<K>(__builtin_inff())) ? last : number) ^
                               flip);
    }
  }

  // Of the keys that share a rank, +0 or one of the NaNs.
  Bits bits_with(Bits rank) const {
    const auto number = static_cast<Bits>(rank ^ flip);
    return static_cast<Bits>(std::is_integral_v<K> || number >= sign ? number ^ sign : (sign - number) | sign);
  }

  Bits least(const K* keys, std::size_t count) const {
    Bits least = last;
    for (std::size_t i = 0; i < count; ++i) {
      const Bits rank = of(keys[i]);
      least = rank < least ? rank : least;
    }
    return least;
  }
};

}  // namespace house
