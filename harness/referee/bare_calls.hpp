// Decides which calls of a case are bare, and so leave a forger nothing to save.
#pragma once

#include "harness/backends/cue.hpp"

namespace opjudge {

// Each call is taken to be like the one before. A bare call that turns out unfit has no time, and the next one is
// fenced, so at least every second call has one.
class BareCalls {
 public:
  using BareFit = device::BareFit;

  explicit BareCalls(BareFit warm_up = BareFit::unfit) : last_(warm_up) {}

  void begin_case() { early_stops_ = 0; }

  device::Clocking next() const {
    return last_ == BareFit::fit && early_stops_ < 2 ? device::Clocking::bare : device::Clocking::fenced;
  }

  // Of a call that was clocked as next() said. Returns whether its time counts.
  bool note(BareFit fit) {
    const bool was_bare = next() == device::Clocking::bare;
    last_ = fit;
    if (was_bare && fit != BareFit::unfit) early_stops_ = fit == BareFit::fit ? 0 : early_stops_ + 1;
    return !was_bare || fit == BareFit::fit;
  }

 private:
  BareFit last_;
  int early_stops_ = 0;  // in a row
};

}  // namespace opjudge
