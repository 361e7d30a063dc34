// What a runner is told about the timing of one call.
#pragma once

#include <cstdint>

namespace opjudge::device {

// How the referee's clock learns that a call has ended.
enum class Clocking : std::uint32_t {  // NOLINT(performance-enum-size): it is sent, so no padding
  none,
  // The runner times the call too, and signals its end. That takes some microseconds, which a forger can save.
  fenced,
  // The runner adds nothing to the call: the clock stops when the device has nothing left to do for the runner.
  bare,
  // For a call that waits for the device: the signal is queued at its last step, before it returns.
  fenced_early
};

// The runner can only predict which step is the last. If it errs, the call has no time, and that is no offence.
constexpr bool may_end_early(Clocking clocking) {
  return clocking == Clocking::bare || clocking == Clocking::fenced_early;
}

// What a clocked call has shown of the submission.
enum class BareFit : unsigned char {
  unfit,  // it may outlast a turn on the device
  fit,
  stopped_early,  // the clock stopped before its work was done, as when a bare call pauses for a copy
};

// Something that the host has just done for a call.
enum class HostStep : unsigned char {
  copy,   // it has queued a copy or a graph, which may hold one, or begun to capture a graph
  wait,   // it has waited for the device
  other,  // it has queued a kernel or a fill
};

struct Cue {
  // A GPU's clock then starts a little after the call does, so that the host's launching is not timed.
  bool head_start = false;
  Clocking clocking = Clocking::none;
  std::uint32_t ticket = 0;
};

}  // namespace opjudge::device
