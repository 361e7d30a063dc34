// Keeps what one device has measured, and has it measured again if the device drifts.
#pragma once

#include <mutex>

#include "harness/queue/scheduler/drift_watch.hpp"
#include "harness/queue/scheduler/workload.hpp"

namespace opjudge {

// Any of the device's lanes may call it, each with its own way to the device.
class DriftMonitor {
 public:
  using Warn = std::function<void(const std::string&)>;

  DriftMonitor(Seconds interval, Workload& workload, Warn warn, std::string began_at)
      : interval_(interval), workload_(workload), warn_(std::move(warn)), began_at_(std::move(began_at)) {}

  // Adds what is known of the device's state to the assignment's options.
  void before_judging(Device& device, Assignment& assignment);
  // A reference's result starts the watch, unless all the work is `expected` to be over too soon for drift.
  void after_judging(Device& device, const Assignment& assignment, const Entry& entry, Seconds expected);
  // Once its result has been taken.
  void note_measured(const Assignment& assignment, const Entry& entry);

  // If the interval has passed since the last reading.
  void look_if_due(Device& device);
  // The same after a tenth of it. What has been measured is then final.
  void look_at_end_of_work(Device& device);

 private:
  void begin_watch(Device& device, const Assignment& assignment, const Entry& reference);
  bool look_after(Seconds age, Device& device);
  void report(const DriftWatch::Drift& drift, const Device& device);

  const Seconds interval_;
  Workload& workload_;
  const Warn warn_;
  const std::string began_at_;

  std::mutex mutex_;
  std::shared_ptr<const void> owner_of_watched_rules_;
  std::optional<DriftWatch> watch_;
  std::optional<std::string> noise_;
  Strings doubts_;  // about all that is measured from now on
  std::vector<Measured> measured_;
  std::size_t vouched_for_ = 0;  // how many of those came before the last good reading
};

}  // namespace opjudge
