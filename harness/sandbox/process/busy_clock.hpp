// Counts the time of a process against its limit, without what the judge's other work has cost it.
#pragma once

#include <utility>

#include "base/quantity.hpp"
#include "harness/sandbox/process/process_group.hpp"

namespace opjudge {

class BusyClock {
 public:
  // The time since the last call. `has_rivals` if other work was free to take the cores meanwhile.
  Seconds lap(bool has_rivals) {
    const auto now = Clock::now();
    if (now > next_look_ && has_rivals) {
      share_ = share_of_a_core();
      next_look_ = now + between_looks;
    }
    return Seconds(now - std::exchange(last_, now)) * (has_rivals ? share_ : 1);
  }
  // The time since the last call does not count.
  void skip() { last_ = Clock::now(); }

 private:
  static constexpr std::chrono::milliseconds between_looks{100};

  Clock::time_point last_ = Clock::now();
  Clock::time_point next_look_ = last_ + between_looks;
  double share_ = 1;
};

}  // namespace opjudge
