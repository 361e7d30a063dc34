// Decides when a case has been timed often enough.
#pragma once

#include <cstddef>
#include <vector>

#include "base/quantity.hpp"

namespace opjudge {

// The bounds on the count come from the case and the device, so no submission can shorten the run by being slow.
class StoppingRule {
 public:
  static constexpr std::size_t fewest_samples = 7;

  // `cheapness` is how many times the case's floor fits in the device's sampling budget.
  StoppingRule(double cheapness, double noise_goal);

  void add(Microseconds time);
  bool satisfied() const;

  std::size_t count() const { return sorted_.size(); }
  Microseconds median() const;
  double noise() const;  // half the width of the median's 90% interval, over the median

 private:
  std::size_t most_samples_;
  double noise_goal_;
  std::vector<Microseconds> sorted_;
};

}  // namespace opjudge
