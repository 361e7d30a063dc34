// What the second clock adds to a call, and the times that remain without that.
#pragma once

#include <optional>
#include <vector>

#include "harness/backends/second_clock.hpp"

namespace opjudge {

struct ClockCosts {
  struct Times {
    Microseconds lost;      // to another process, or to the submission outside its call
    Microseconds refereed;  // comparable with the runner's own time
    Microseconds proven;    // whatever the runner has forged, the call has taken this long
  };

  // A fenced call is let off the cost of its fence only up to this share of its time, which a forger may gain.
  static constexpr double credit_for_fence = 0.005;

  Microseconds fenced{0};            // mostly two switches of context
  std::optional<Microseconds> bare;  // less by the cost of the fence; none where no call is bare

  Times times_of(const device::SecondClock::Reading& reading, bool is_bare) const;
};

// The second clock's readings of one trusted bare call. They scatter by half a microsecond and are the same in
// every runner, so those of the last runners are kept.
class BareReadings {
 public:
  // How many the next runner is to add.
  std::size_t due() const { return kept_.size() < 45 ? 45 : 15; }
  // False if they scatter as they do while something else uses the device. They are then not kept.
  bool add(std::vector<Microseconds> readings);
  // The mean of the middle half.
  Microseconds usual() const;

 private:
  std::vector<Microseconds> kept_;  // the oldest first
};

}  // namespace opjudge
