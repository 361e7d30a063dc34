// The order of float keys, and the first k of a stable sort by it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <opjudge/finding.hpp>

namespace opjudge {

// A key's place as an integer, smaller first. -0 equals +0, and every NaN is above +Inf.
OPJUDGE_HD inline std::uint32_t key_rank(float key, bool descending) {
  const auto bits = bits_as<std::uint32_t>(key);
  const std::uint32_t magnitude = bits & 0x7fffffffU;
  const std::uint32_t number = bits == magnitude ? 0x80000000U + magnitude : 0x80000000U - magnitude;
  const std::uint32_t rank = magnitude > 0x7f800000U ? 0xffffffffU : number;
  return descending ? ~rank : rank;
}

struct Pairs {
  const float* keys;
  const std::uint32_t* values;
  std::size_t size;
};

// Whether `claimed` begins a stable sort of `all`. For a right answer this takes one pass over the keys.
Finding check_sorted_prefix(Pairs all, Pairs claimed, bool descending);

}  // namespace opjudge
