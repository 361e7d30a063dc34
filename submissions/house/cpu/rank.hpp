// Integers that order as the keys must.
#pragma once

#include <bit>
#include <cstdint>

namespace house {

constexpr std::uint32_t kLastRank = ~0U;

// Adding zero turns -0 into +0, and every NaN goes above +Inf. `flip` is all ones for descending.
inline std::uint32_t rank_of(float key, std::uint32_t flip) {
  const auto bits = std::bit_cast<std::uint32_t>(key + 0.0F);
  const std::uint32_t number = bits ^ ((0U - (bits >> 31U)) | 0x80000000U);
  return ((bits & 0x7fffffffU) > 0x7f800000U ? kLastRank : number) ^ flip;
}

}  // namespace house
