// What the second clock adds to a call, and the times that remain without that.
#include "harness/referee/clock_costs.hpp"

#include <algorithm>

namespace opjudge {

// Whoever had the device while the inputs were being made may have worked on them, so that time counts. Nobody can
// have had the device in much less than two switches of context.
ClockCosts::Times ClockCosts::times_of(const device::SecondClock::Reading& reading, bool is_bare) const {
  const Microseconds lost = reading.disturbed + (reading.unseen > 0.7 * fenced ? reading.unseen : Microseconds{0});
  const auto without = [&](Microseconds cost) { return std::max(reading.elapsed - cost + lost, reading.copying); };
  // The cost is an estimate, and whatever it is too high by would be a forger's gain.
  if (!bare) return {lost, reading.elapsed - fenced + lost, reading.elapsed + lost};
  if (is_bare) return {lost, without(*bare), without(*bare)};
  return {lost, without(fenced + reading.awaiting_places),
          std::max(without(fenced), (1 - credit_for_fence) * without(*bare))};
}

}  // namespace opjudge
