// One figure for an entry's speed.
#pragma once

#include <optional>

#include "base/statistics.hpp"
#include "scoring/entry/entry.hpp"

namespace opjudge {

// Over the reference: the geometric mean of all cases that both have a time for. Empty unless it is accepted.
inline std::optional<double> speedup_of(const Entry& entry) {
  std::vector<double> speedups;
  for (const VariantResult& variant : entry.variants) {
    for (const CaseResult& result : variant.cases) {
      if (result.reference_us > 0) speedups.push_back(result.speedup());
    }
  }
  if (!entry.status.accepted() || speedups.empty()) return std::nullopt;
  return rounded(geometric_mean(speedups));
}

}  // namespace opjudge
