// GPU MODE's score, which is a time.
#pragma once

#include <numeric>
#include <string>
#include <vector>

#include "base/statistics.hpp"

namespace opjudge {

// `method` is a problem's `ranking_by`: the `last` case's time, or the `mean` or `geom` of all.
inline double seconds_of(const std::vector<double>& times_us, const std::string& method) {
  if (method == "last") return 1e-6 * times_us.back();
  if (method == "geom") return 1e-6 * geometric_mean(times_us);
  return 1e-6 * std::accumulate(times_us.begin(), times_us.end(), 0.0) / static_cast<double>(times_us.size());
}

}  // namespace opjudge
