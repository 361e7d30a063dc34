// Decides which calls of a case are bare, and so leave a forger nothing to save.
#pragma once

#include <algorithm>

#include "base/quantity.hpp"
#include "harness/backends/cue.hpp"
#include "harness/backends/second_clock.hpp"

namespace opjudge {

// By how much a bare call may read shorter than a fenced one without having lost a copy. After the head start,
// the host's work on a fence is timed too. The runner's word will do, since a forger can shorten a fenced call.
inline Microseconds bare_leeway(const device::SecondClock::Reading& reading, Microseconds cost_of_fence) {
  if (reading.left_no_copy) return Microseconds::max();
  return reading.was_queued ? Microseconds{0} : cost_of_fence;
}

// The first call is fenced, and each later one is taken to be like the one before. A call that may end early can
// turn out to have no time. The next one is then fenced to its return, so at least every second call has one.
class BareCalls {
 public:
  using BareFit = device::BareFit;
  using Clocking = device::Clocking;

  explicit BareCalls(bool fences_every_call = false) : fences_every_call_(fences_every_call) {}

  Clocking next() const {
    if (fences_every_call_ || !last_had_a_time_) return Clocking::fenced;
    if (last_ == BareFit::fit && early_stops_ < 2) return Clocking::bare;
    return outlasts_head_start_ && fences_too_early_ < 2 ? Clocking::fenced_early : Clocking::fenced;
  }

  // Of a call that was clocked as next() said, with its time apart from any fence. Returns whether that counts.
  bool note(BareFit fit, Microseconds time, Microseconds leeway, bool outlasted_head_start) {
    const Clocking clocking = next();
    if (clocking == Clocking::fenced) outlasts_head_start_ = outlasted_head_start;
    if (clocking == Clocking::bare) {
      last_ = fit == BareFit::fit && may_lack_a_copy(time + leeway) ? BareFit::unfit : fit;
      if (fit != BareFit::unfit) early_stops_ = fit == BareFit::fit ? 0 : early_stops_ + 1;
      last_had_a_time_ = last_ == BareFit::fit;
    } else {
      last_ = fit;
      last_had_a_time_ = fit != BareFit::stopped_early;
      if (last_had_a_time_) shortest_fenced_ = std::min(shortest_fenced_, time);
      if (!last_had_a_time_) ++fences_too_early_;
    }
    return last_had_a_time_;
  }

 private:
  // A copy on a stream of its own can run while the GPU is changing contexts, which only a fence sees.
  bool may_lack_a_copy(Microseconds time) const { return time < 0.99 * shortest_fenced_ - Microseconds{2}; }

  bool fences_every_call_;
  BareFit last_ = BareFit::unfit;
  bool last_had_a_time_ = false;
  bool outlasts_head_start_ = false;
  int early_stops_ = 0;  // of bare calls, in a row
  int fences_too_early_ = 0;
  Microseconds shortest_fenced_ = Microseconds::max();
};

}  // namespace opjudge
