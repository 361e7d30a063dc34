// Decides when a case has been timed often enough.
#pragma once

#include <cstddef>
#include <vector>

#include "base/quantity.hpp"
#include "harness/referee/protocol/protocol.hpp"

namespace opjudge {

// The count that a noisy case must reach comes from the case and the device, so no submission can lower it by being
// slow. Quick calls go on beyond it, since they cost little.
class StoppingRule {
 public:
  static constexpr std::size_t fewest_samples = opjudge::fewest_samples;
  static constexpr std::size_t most_samples = 41;

  // `cheapness` is how many times the case's floor fits in the device's sampling budget.
  StoppingRule(double cheapness, double noise_goal);

  void add(Microseconds time);
  bool satisfied() const;

  std::size_t count() const { return sorted_.size(); }
  Microseconds median() const;
  double noise() const;  // half the width of the median's 90% interval, over the median

 private:
  std::size_t enough_samples_;
  double noise_goal_;
  std::vector<Microseconds> sorted_;
  Microseconds total_{0};
};

}  // namespace opjudge
