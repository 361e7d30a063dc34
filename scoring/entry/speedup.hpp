// One figure for an entry's speed.
#pragma once

#include <cmath>
#include <optional>

#include "scoring/entry/entry.hpp"

namespace opjudge {

// Over the reference: the geometric mean of all cases that both have a time for. Empty unless it is accepted.
inline std::optional<double> speedup_of(const Entry& entry) {
  double logarithms = 0;
  int count = 0;
  for (const VariantResult& variant : entry.variants) {
    for (const CaseResult& result : variant.cases) {
      if (result.reference_us > 0) logarithms += std::log(result.reference_us / result.time_us), ++count;
    }
  }
  if (!entry.status.accepted() || count == 0) return std::nullopt;
  return rounded(std::exp(logarithms / count));
}

}  // namespace opjudge
