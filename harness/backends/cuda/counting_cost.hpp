// Weighs what counting a call's steps adds to its time against what knowing the last one saves.
#pragma once

#include <algorithm>
#include <atomic>

#include "base/quantity.hpp"
#include "harness/backends/cue.hpp"

namespace opjudge::cuda {

// Steps may come from any thread.
class CountingCost {
 public:
  void begin_call() { timed_steps_ = 0; }

  // A step is timed if it comes after the head start.
  void note(device::HostStep step, bool is_timed, Clock::time_point now) {
    if (is_timed) ++timed_steps_;
    if (step != device::HostStep::wait) last_queued_ = now;
  }

  void end_call(Clock::time_point now) {
    const Microseconds way_back = std::min<Microseconds>(now - last_queued_.load(), longest_way_back);
    is_too_high_ = timed_steps_.load() * cost_of_step > way_back;
  }

  // In the last call that was counted.
  bool is_too_high() const { return is_too_high_; }

 private:
  static constexpr Microseconds cost_of_step{0.3};  // nearly all of it is CUPTI's own
  // From Python, on a slow host. Beyond that the host has been waiting for the GPU, which is timed in any case.
  static constexpr Microseconds longest_way_back{50};

  std::atomic<int> timed_steps_ = 0;
  std::atomic<Clock::time_point> last_queued_;
  bool is_too_high_ = false;
};

}  // namespace opjudge::cuda
