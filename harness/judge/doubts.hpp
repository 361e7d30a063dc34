// Tells the times that are not to be kept, since the machine may have spoiled them.
#pragma once

#include <algorithm>

#include "base/text.hpp"
#include "harness/referee/protocol/protocol.hpp"

namespace opjudge {

inline constexpr const char* reference_was_doubted = "the reference's time was doubted";

inline bool has_doubtful_times(const VariantResult& variant) {
  constexpr double most_noise = 0.1;
  const bool is_noisy = std::ranges::any_of(
      variant.cases, [](const CaseResult& one) { return one.noise > most_noise && one.time_us > one.provable_us; });
  return is_noisy || contains(variant.doubts, host_was_busy) || contains(variant.doubts, clock_was_doubted) ||
         contains(variant.doubts, reference_was_doubted);
}

}  // namespace opjudge
