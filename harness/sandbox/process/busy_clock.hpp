// Counts the time of a process group against its limit, without what the judge's other work has cost it.
#pragma once

#include <algorithm>
#include <utility>

#include "base/quantity.hpp"
#include "harness/sandbox/process/process_group.hpp"

namespace opjudge {

// A group that sleeps, or has a core's worth, is counted by the wall clock. One that waits for cores is counted by
// the share of a core that it gets. The machine's load would not tell that, since priorities differ.
class BusyClock {
 public:
  explicit BusyClock(pid_t group) : group_(group) {}

  // The time since the last call. `has_rivals` if other work was free to take the cores meanwhile.
  Seconds lap(bool has_rivals) {
    const auto now = Clock::now();
    const Seconds lap = now - std::exchange(last_, now);
    since_look_ += lap;
    if (!has_rivals) return lap;
    if (since_look_ > between_looks) look();
    return lap * share_;
  }
  // The time since the last call does not count.
  void skip() { last_ = Clock::now(); }

 private:
  static constexpr Seconds between_looks{0.1};
  static constexpr double least_share = 0.05;  // so that every limit is reached in the end

  void look() {
    const GroupLoad load = load_of(group_);
    // It is negative at the first look, and after the end of a process that no member reaps.
    const Seconds used = load.processor_time - std::exchange(processor_time_, load.processor_time);
    share_ = load.wants_a_core && used >= Seconds{0} ? std::clamp(used / since_look_, least_share, 1.0) : 1;
    since_look_ = Seconds{0};
  }

  pid_t group_;
  Clock::time_point last_ = Clock::now();
  Seconds since_look_{0};
  Seconds processor_time_ = Seconds::max();  // at the last look
  double share_ = 1;
};

}  // namespace opjudge
