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

// The first call is fenced, and each later one is taken to be like the one before. A bare call that turns out unfit
// has no time, and the next one is fenced, so at least every second call has one.
class BareCalls {
 public:
  using BareFit = device::BareFit;

  explicit BareCalls(bool fences_every_call = false) : fences_every_call_(fences_every_call) {}

  device::Clocking next() const {
    if (fences_every_call_) return device::Clocking::fenced;
    return last_ == BareFit::fit && early_stops_ < 2 ? device::Clocking::bare : device::Clocking::fenced;
  }

  // Of a call that was clocked as next() said, with its time apart from any fence. Returns whether that counts.
  bool note(BareFit fit, Microseconds time, Microseconds leeway) {
    const bool was_bare = next() == device::Clocking::bare;
    if (!was_bare) shortest_fenced_ = std::min(shortest_fenced_, time);
    last_ = fit == BareFit::fit && may_lack_a_copy(time + leeway) ? BareFit::unfit : fit;
    if (was_bare && fit != BareFit::unfit) early_stops_ = fit == BareFit::fit ? 0 : early_stops_ + 1;
    return !was_bare || last_ == BareFit::fit;
  }

 private:
  // A copy on a stream of its own can run while the GPU is changing contexts, which only a fence sees.
  bool may_lack_a_copy(Microseconds time) const { return time < 0.99 * shortest_fenced_ - Microseconds{2}; }

  bool fences_every_call_;
  BareFit last_ = BareFit::unfit;
  int early_stops_ = 0;  // in a row
  Microseconds shortest_fenced_ = Microseconds::max();
};

}  // namespace opjudge
