// Notices when a device has become faster or slower, by timing one case of the reference again.
#pragma once

#include "harness/judge/judge.hpp"

namespace opjudge {

class DriftWatch {
 public:
  struct Drift {
    double change = 0;     // of the case's time, relative; 0 if there is no drift
    bool lasting = false;  // if so, it is the new normal
  };

  // Takes the first reading. A reference with no times gives a watch that never finds anything.
  DriftWatch(Device& device, const Rules& rules, const Entry& reference);

  // Between the reference's stored time and the first reading; 0 unless further readings show that it lasts.
  double change_since_reference(Device& device);
  // Whether the case is long enough for that. Under the provable time, the cost of waking the runner dominates.
  bool tells_speed() const { return std::min(stored_us_, normal_us_) > provable_us_; }
  // Of a change that has lasted.
  bool spoils_ranks(double change) const {
    return tells_speed() &&
           backend_.spoils_ranks(Microseconds{normal_us_}, Microseconds{normal_us_ / (1 + change)});
  }
  Seconds age() const { return time_.now() - last_; }
  // Through any of the device's lanes.
  Drift check(Device& device);

 private:
  double read(Device& device);
  double change(double from, double to) const;

  const Backend& backend_;
  const TimeSource& time_;
  bool shares_device_;
  const Contest& contest_;
  OperatorRules one_case_;
  double stored_us_ = 0;
  double provable_us_ = 0;
  double normal_us_ = 0;
  Clock::time_point last_;
};

}  // namespace opjudge
