// The types that keys may have. They are handled as bits, so that every back end treats them alike.
#pragma once

#include <cstdint>
#include <opjudge/backends/portable.hpp>
#include <type_traits>

namespace opjudge {

enum class KeyType : std::uint8_t { f32, f16, bf16, f64, i32, i64 };

// Bits is the unsigned integer of the key's size.
template <class Bits>
struct KeyFormat {
  using Rank = std::conditional_t<sizeof(Bits) == 8, std::uint64_t, std::uint32_t>;
  static constexpr Rank sign = Rank{1} << (8 * sizeof(Bits) - 1);
  static constexpr Rank last_rank = sign | (sign - 1);

  unsigned mantissa_bits = 0;  // 0 for an integer

  OPJUDGE_HD bool is_integer() const { return mantissa_bits == 0; }
  // The greatest magnitude that is not NaN.
  OPJUDGE_HD Rank infinity() const { return (sign - 1) >> mantissa_bits << mantissa_bits; }

  // A key's place as an integer, smaller first. -0 equals +0, and every NaN is above +Inf.
  OPJUDGE_HD Rank rank(Rank key, bool descending) const {
    const Rank magnitude = key & (sign - 1);
    const Rank number = key == magnitude ? sign + magnitude : sign - magnitude;
    const Rank ascending = is_integer() ? key ^ sign : magnitude > infinity() ? last_rank : number;
    return ascending ^ (descending ? last_rank : 0);
  }

  // Beyond an infinity, it gives that infinity.
  OPJUDGE_HD Bits key_with_rank(Rank rank, bool descending) const {
    const Rank ascending = rank ^ (descending ? last_rank : 0);
    const Rank distance = ascending < sign ? sign - ascending : ascending - sign;
    const Rank magnitude = distance < infinity() ? distance : infinity();
    return static_cast<Bits>(is_integer() ? ascending ^ sign : ascending < sign ? magnitude | sign : magnitude);
  }
};

// Returns use(format), for a type of at most 32 bits.
template <class Use>
auto with_narrow_key_format(KeyType type, Use use) {
  if (type == KeyType::f16 || type == KeyType::bf16)
    return use(KeyFormat<std::uint16_t>{type == KeyType::f16 ? 10U : 7U});
  return use(KeyFormat<std::uint32_t>{type == KeyType::f32 ? 23U : 0U});
}

// The same for any type.
template <class Use>
auto with_key_format(KeyType type, Use use) {
  if (type == KeyType::f64 || type == KeyType::i64)
    return use(KeyFormat<std::uint64_t>{type == KeyType::f64 ? 52U : 0U});
  return with_narrow_key_format(type, use);
}

}  // namespace opjudge
