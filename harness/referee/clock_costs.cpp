// What the second clock adds to a call, and the times that remain without that.
#include "harness/referee/clock_costs.hpp"

#include <algorithm>
#include <numeric>

namespace opjudge {
namespace {

Microseconds middle_mean(std::vector<Microseconds> times) {
  std::ranges::sort(times);
  const std::ptrdiff_t quarter = std::ssize(times) / 4;
  return std::accumulate(times.begin() + quarter, times.end() - quarter, Microseconds{0}) /
         (std::ssize(times) - 2 * quarter);
}

}  // namespace

// Whoever had the device while the inputs were being made may have worked on them, so that time counts. Nobody can
// have had the device in much less than two switches of context.
ClockCosts::Times ClockCosts::times_of(const device::SecondClock::Reading& reading, bool is_bare) const {
  const Microseconds lost = reading.disturbed + (reading.unseen > 0.7 * fenced ? reading.unseen : Microseconds{0});
  const auto without = [&](Microseconds cost) { return std::max(reading.elapsed - cost + lost, reading.copying); };
  // The cost is an estimate, and whatever it is too high by would be a forger's gain.
  if (!bare) return {lost, reading.elapsed - fenced + lost, reading.elapsed + lost};
  if (is_bare) return {lost, without(*bare), without(*bare)};
  return {lost, without(fenced), std::max(without(fenced), (1 - credit_for_fence) * without(*bare))};
}

bool BareReadings::add(std::vector<Microseconds> readings) {
  constexpr std::ptrdiff_t most_kept = 150;
  constexpr Microseconds change_of_speed{0.6};
  std::ranges::sort(readings);
  const std::size_t count = readings.size();
  if (readings.at(count * 3 / 4) > 1.01 * readings.at(count / 4)) return false;
  if (!kept_.empty() && std::chrono::abs(middle_mean(readings) - usual()) > change_of_speed) kept_.clear();
  if (std::ssize(kept_) >= most_kept) kept_.erase(kept_.begin(), kept_.begin() + std::ssize(readings));
  kept_.insert(kept_.end(), readings.begin(), readings.end());
  return true;
}

Microseconds BareReadings::usual() const { return middle_mean(kept_); }

}  // namespace opjudge
