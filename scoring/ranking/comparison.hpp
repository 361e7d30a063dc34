// Whether one of two submissions is faster, from their times in pairs.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "base/fields.hpp"
#include "base/quantity.hpp"
#include "base/text.hpp"

namespace opjudge {

using PairedTimes = std::array<std::vector<double>, 2>;  // in microseconds

enum class Speed : unsigned char { same, faster, slower };

constexpr auto names_of(Speed /*speed*/) { return std::array{"same", "faster", "slower"}; }

struct Comparison {
  std::array<double, 2> medians{};
  double ratio = 1;  // of the first's time to the second's: the median over the pairs
  double low = 0;    // its 99% interval, which assumes nothing of the distribution
  double high = 0;
  Speed result = Speed::same;  // of the first
};

Comparison compare_times(const PairedTimes& times);
bool enough_pairs(const PairedTimes& times, Seconds spent);

}  // namespace opjudge
