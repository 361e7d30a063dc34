// What the second clock adds to a call, and the times that remain without that.
#pragma once

#include <optional>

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

}  // namespace opjudge
