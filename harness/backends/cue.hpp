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
  bare
};

// What a clocked call has shown of the submission.
enum class BareFit : unsigned char {
  unfit,  // it may outlast a turn on the device
  fit,
  stopped_early,  // it was bare, and left the device before its work was done, as for a copy to the host
};

// Something that the host has just done for a call.
enum class HostStep : unsigned char {
  copy,   // it has queued a copy, or a graph, which may hold one
  wait,   // it has waited for the device
  other,  // it has queued a kernel or a fill, or told the referee where the outputs lie
};

struct Cue {
  // A GPU's clock then starts a little after the call does, so that the host's launching is not timed.
  bool head_start = false;
  Clocking clocking = Clocking::none;
  std::uint32_t ticket = 0;
};

}  // namespace opjudge::device
