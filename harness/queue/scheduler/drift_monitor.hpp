// Keeps what one device has measured, and has it measured again if the device drifts.
#pragma once

#include <mutex>

#include "harness/queue/scheduler/drift_watch.hpp"
#include "harness/queue/scheduler/workload.hpp"

namespace opjudge {

// Any of the device's lanes may call it, each with its own way to the device.
class DriftMonitor {
 public:
  // What it asks of the scheduler.
  struct Actions {
    std::function<void(const std::string&)> warn;
    std::function<bool()> has_stand_in;  // another device of its model is in use
    std::function<bool()> set_aside;     // false if it has none, and so stays
    std::function<void()> take_back;
  };

  // The options must have a `recheck_interval`.
  DriftMonitor(const ScheduleOptions& options, Workload& workload, Actions actions, std::string began_at)
      : interval_(options.recheck_interval.value()),
        has_all_devices_(options.has_all_devices),
        workload_(workload),
        actions_(std::move(actions)),
        work_began_at_(std::move(began_at)) {}

  // Adds what is known of the device's state to the assignment's options. False if the device has been set aside.
  bool may_judge(Device& device, Assignment& assignment);
  // A reference's result starts the watch, unless all the work is `expected` to be over too soon for drift.
  void after_judging(Device& device, const Assignment& assignment, const Entry& entry, Seconds expected);
  // Once its result has been taken.
  void note_measured(const Assignment& assignment, const Entry& entry);

  // If the interval has passed since the last reading.
  void look_if_due(Device& device);
  // The same after a tenth of it. What has been measured is then final. A device that has been set aside for the
  // whole interval gets another try.
  void look_at_end_of_work(Device& device);

 private:
  void begin_watch(Device& device, const Assignment& assignment, const Entry& reference);
  bool look(Device& device);
  bool set_aside(const Device& device, double change);
  bool take_up_new_speed(const Device& device, const std::string& since);
  void report(const DriftWatch::Drift& drift, const Device& device);

  const Seconds interval_;
  const bool has_all_devices_;
  Workload& workload_;
  const Actions actions_;

  std::mutex mutex_;
  std::shared_ptr<const void> owner_of_watched_rules_;
  std::optional<DriftWatch> watch_;
  bool is_set_aside_ = false;
  std::optional<std::string> noise_;
  Strings doubts_;             // about all that is measured from now on
  std::string work_began_at_;  // since it was last idle, which is what the next three are about
  std::string new_speed_at_;   // empty unless all earlier results have become due again
  std::vector<Measured> measured_;
  std::size_t vouched_for_ = 0;  // how many of those came before the last good reading
};

}  // namespace opjudge
