// Unsigned integers that order as keys must. The libraries' sorts do not all take -0 for +0, nor know every type.
#pragma once

#include <cstdint>
#include <opjudge/key_format.hpp>
#include <opjudge/types.hpp>

namespace reference {

template <class K>
using BitsOf = std::conditional_t<sizeof(K) == 2, std::uint16_t,
                                  std::conditional_t<sizeof(K) == 4, std::uint32_t, std::uint64_t>>;

template <class K>
OPJUDGE_HD BitsOf<K> rank_of(K key, bool descending) {
  constexpr unsigned mantissa_bits = std::is_integral_v<K>             ? 0
                                     : sizeof(K) == 8                  ? 52
                                     : sizeof(K) == 4                  ? 23
                                     : std::is_same_v<K, opjudge::f16> ? 10
                                                                       : 7;
  BitsOf<K> bits = 0;
  __builtin_memcpy(&bits, &key, sizeof bits);
  return static_cast<BitsOf<K>>(opjudge::KeyFormat<BitsOf<K>>{mantissa_bits}.rank(bits, descending));
}

}  // namespace reference
