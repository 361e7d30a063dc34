// Decides which calls of a case are bare, and so leave a forger nothing to save.
#pragma once

#include "harness/backends/cue.hpp"

namespace opjudge {

// Each call is taken to be like the one before. One that turns out to need more than it was given has no time, and
// the next one gets that, so at least every third call has one.
class BareCalls {
 public:
  using BareFit = device::BareFit;
  using Clocking = device::Clocking;

  explicit BareCalls(BareFit warm_up = BareFit::unfit) : last_(warm_up) {}

  void begin_case() { early_stops_ = 0; }

  Clocking next() const {
    if (early_stops_ >= 2) return Clocking::fenced;
    if (last_ == BareFit::fit) return Clocking::bare;
    return last_ == BareFit::queued_late ? Clocking::nearly_bare : Clocking::fenced;
  }

  // Of a call that was clocked as next() said. Returns whether its time counts.
  bool note(BareFit fit) {
    const Clocking clocking = next();
    last_ = fit;
    if (clocking == Clocking::fenced) return true;
    const bool counts = fit == BareFit::fit || (fit == BareFit::queued_late && clocking == Clocking::nearly_bare);
    if (counts) early_stops_ = 0;
    if (fit == BareFit::stopped_early) ++early_stops_;
    return counts;
  }

 private:
  BareFit last_;
  int early_stops_ = 0;  // in a row
};

}  // namespace opjudge
