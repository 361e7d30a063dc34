// Decides when a case has been timed often enough.
#include "harness/referee/stopping_rule.hpp"

#include <algorithm>
#include <cmath>

namespace opjudge {

// Short cases are the noisy ones and the cheap ones, so they may take up to 41 samples.
StoppingRule::StoppingRule(double cheapness, double noise_goal)
    : enough_samples_(fewest_samples + 2 * static_cast<std::size_t>(std::min(cheapness, 17.0))),
      noise_goal_(noise_goal) {}

void StoppingRule::add(Microseconds time) {
  sorted_.insert(std::ranges::upper_bound(sorted_, time), time);
  total_ += time;
}

bool StoppingRule::satisfied() const {
  if (count() < fewest_samples) return false;
  return noise() <= noise_goal_ || count() >= most_samples ||
         (count() >= enough_samples_ && total_ >= Microseconds{10'000});
}

Microseconds StoppingRule::median() const { return (sorted_.at((count() - 1) / 2) + sorted_.at(count() / 2)) / 2; }

// The interval between two order statistics, which assumes nothing of the distribution.
double StoppingRule::noise() const {
  const auto n = static_cast<double>(count());
  const auto outside = static_cast<std::size_t>(std::max(0.0, (n - 1.645 * std::sqrt(n)) / 2));
  const Microseconds width = sorted_.at(count() - 1 - outside) - sorted_.at(outside);
  return width.count() > 0 ? width / (2 * median()) : 0;
}

}  // namespace opjudge
