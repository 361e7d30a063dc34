// Follows the steps of a call, and predicts which of them is the last.
#pragma once

#include <mutex>

#include "harness/backends/cue.hpp"

namespace opjudge::cuda {

// A call is expected to take as many steps as the one before. Steps may come from any thread.
class CallSteps {
 public:
  using HostStep = device::HostStep;

  void begin_call() {
    const std::scoped_lock lock(mutex_);
    count_ = 0;
    is_copying_ = false;
    has_predicted_ = false;
  }

  // Returns whether the call needs nothing more of the host. A wait counts only if it follows a copy, and is taken
  // to end all copies, on whichever stream.
  bool note(HostStep step) {
    const std::scoped_lock lock(mutex_);
    if (step == HostStep::wait && !is_copying_) return false;
    if (step != HostStep::other) is_copying_ = step == HostStep::copy;
    if (++count_ != expected_ || is_copying_ || has_erred_) return false;
    has_predicted_ = true;
    return true;
  }

  // A step after the predicted end may cost a call its time, so that happens only once.
  void end_call(bool could_end_early) {
    const std::scoped_lock lock(mutex_);
    has_erred_ = has_erred_ || (could_end_early && has_predicted_ && count_ > expected_);
    expected_ = count_;
  }

  // Without steps, nothing is known.
  bool has_no_copy_under_way() const {
    const std::scoped_lock lock(mutex_);
    return count_ > 0 && !is_copying_;
  }

 private:
  mutable std::mutex mutex_;
  int count_ = 0;
  int expected_ = 0;
  bool is_copying_ = false;
  bool has_predicted_ = false;
  bool has_erred_ = false;
};

}  // namespace opjudge::cuda
