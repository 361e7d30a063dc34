// Whether one of two submissions is faster.
#include "scoring/ranking/comparison.hpp"

#include <algorithm>
#include <cmath>

namespace opjudge {
namespace {

double middle_of(std::vector<double> values) {
  std::ranges::sort(values);
  return (values.at((values.size() - 1) / 2) + values.at(values.size() / 2)) / 2;
}

}  // namespace

Comparison compare_times(const PairedTimes& times) {
  std::vector<double> ratios(times[0].size());
  std::ranges::transform(times[0], times[1], ratios.begin(), std::divides());
  std::ranges::sort(ratios);
  const auto n = static_cast<double>(ratios.size());
  const auto outside = static_cast<std::size_t>(std::max(0.0, (n - 1 - 2.576 * std::sqrt(n)) / 2));
  Comparison found{{middle_of(times[0]), middle_of(times[1])},
                   middle_of(ratios),
                   ratios.at(outside),
                   ratios.at(ratios.size() - 1 - outside),
                   Speed::same};
  // Two processes with the same code differ by this much, steadily, from where their memory happens to lie.
  const double least = 0.01 + 0.3 / found.medians[1];
  if (found.low > 1 && found.ratio > 1 + least) found.result = Speed::slower;
  if (found.high < 1 && 1 / found.ratio > 1 + least) found.result = Speed::faster;
  return found;
}

// The interval must be narrow, unless it is far from 1 for its width.
bool enough_pairs(const PairedTimes& times, Seconds spent) {
  const std::size_t pairs = times[1].size();
  if (pairs < 12 || pairs % 2 != 0) return false;
  const Comparison so_far = compare_times(times);
  const double width = std::log(so_far.high / so_far.low);
  return width < 0.01 || 4 * width < std::abs(std::log(so_far.ratio)) || pairs >= 200 || spent > Seconds{20};
}

}  // namespace opjudge
