// Finds what the second clock reads for one trusted bare call.
#include "harness/referee/bare_calibration.hpp"

#include <algorithm>
#include <numeric>

#include "harness/referee/two_clocks.hpp"

namespace opjudge {
namespace {

constexpr std::size_t readings_at_first = 45;
constexpr std::size_t readings_later = 15;
constexpr std::size_t most_kept = 150;

Microseconds mean_of_middle_half(std::vector<Microseconds> times) {
  std::ranges::sort(times);
  const std::ptrdiff_t quarter = std::ssize(times) / 4;
  return std::accumulate(times.begin() + quarter, times.end() - quarter, Microseconds{0}) /
         (std::ssize(times) - 2 * quarter);
}

}  // namespace

// Another program only ever adds to a reading, so as long as they scatter the least is the best.
std::optional<Microseconds> BareCalibration::measure(const std::function<Reading()>& call, const TimeSource& time) {
  Microseconds least = Microseconds::max();
  for (int round = 1;; ++round) {
    const std::size_t count = kept_.empty() ? readings_at_first : readings_later;
    std::vector<Microseconds> readings;
    std::size_t disturbed = 0;
    while (readings.size() < count) {
      const Reading reading = call();
      readings.push_back(reading.elapsed);
      if (reading.disturbed) ++disturbed;
    }
    std::ranges::sort(readings);
    const bool is_shared = 2 * disturbed > count;
    if (!is_shared && readings[count * 3 / 4] <= 1.01 * readings[count / 4]) {
      keep(readings);
      return mean_of_middle_half(kept_);
    }
    least = std::min(least, readings.front());
    if (round == TwoClocks::most_rounds) return is_shared ? std::nullopt : std::optional(least);
    time.sleep(pause_after_round(round));
  }
}

void BareCalibration::keep(const std::vector<Microseconds>& readings) {
  constexpr Microseconds change_of_speed{0.6};
  if (!kept_.empty() &&
      std::chrono::abs(mean_of_middle_half(readings) - mean_of_middle_half(kept_)) > change_of_speed)
    kept_.clear();
  if (kept_.size() >= most_kept) kept_.erase(kept_.begin(), kept_.begin() + std::ssize(readings));
  kept_.insert(kept_.end(), readings.begin(), readings.end());
}

}  // namespace opjudge
