// Means of measurements.
#pragma once

#include <cmath>
#include <span>

namespace opjudge {

// It is 0 if there are no values, or if one of them is 0.
inline double geometric_mean(std::span<const double> values) {
  if (values.empty()) return 0;
  double logarithms = 0;
  for (const double value : values) logarithms += std::log(value);
  return std::exp(logarithms / static_cast<double>(values.size()));
}

}  // namespace opjudge
