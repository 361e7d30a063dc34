// The floats that code most often gets wrong.
#pragma once

#include <opjudge/random.hpp>

namespace opjudge {

OPJUDGE_HD inline float special_number(std::uint32_t word, bool with_nan) {
  const std::uint32_t sign = word << 31U;
  const std::uint32_t mantissa = word >> 9U;
  switch (word >> 1U & 15U) {
    case 0:
    case 1:
    case 2:
    case 3:
      return bits_as<float>(sign);
    case 4:
    case 5:
      return bits_as<float>(sign | mantissa);  // subnormal
    case 6:
      return bits_as<float>(sign | 1U);  // the smallest of those
    case 7:
      return bits_as<float>(sign | 0x00800000U);  // FLT_MIN
    case 8:
      return bits_as<float>(sign | 0x7f7fffffU);  // FLT_MAX
    case 9:
      return bits_as<float>(sign | 0x7f800000U);  // infinity
    case 10:
      return bits_as<float>(with_nan ? 0x7fc00000U : sign | 0x7f800000U);
    case 11:
    case 12:
    case 13:
      return bits_as<float>(sign | below(word, 0x7f800000U));  // any finite number
    default:
      return 1000 * signed_unit(word);
  }
}

}  // namespace opjudge
