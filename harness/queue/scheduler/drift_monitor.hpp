// Keeps what one device has measured, and has it measured again if the device drifts.
#pragma once

#include <mutex>

#include "harness/queue/scheduler/device_states.hpp"
#include "harness/queue/scheduler/drift_watch.hpp"
#include "harness/queue/scheduler/workload.hpp"

namespace opjudge {

// Any of the device's lanes may call it, each with its own way to the device.
class DriftMonitor {
 public:
  using Warn = std::function<void(const std::string&)>;

  // The options must have a `recheck_interval`.
  DriftMonitor(const Device& device, DeviceStates& states, const ScheduleOptions& options, Workload& workload,
               Warn warn)
      : watched_(device),
        states_(states),
        interval_(options.recheck_interval.value()),
        has_all_devices_(options.has_all_devices),
        workload_(workload),
        warn_(std::move(warn)),
        work_began_at_(device.time().timestamp()) {}

  // Adds what is known of the device's state to the assignment's options. False if the device has been set aside.
  // Throws Unavailable if its times would not fit those of other shards or jobs.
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
  bool is_set_aside() const { return states_.of(watched_) == DeviceStates::State::set_aside; }
  bool set_aside(double change);
  bool refuse_new_speed(double change);
  bool take_up_new_speed(const Device& device, const std::string& since);
  void report(const DriftWatch::Drift& drift, const Device& device);

  const Device& watched_;
  DeviceStates& states_;
  const Seconds interval_;
  const bool has_all_devices_;
  Workload& workload_;
  const Warn warn_;

  std::mutex mutex_;
  std::shared_ptr<const void> owner_of_watched_rules_;
  std::optional<DriftWatch> watch_;
  std::optional<std::string> noise_;
  Strings doubts_;             // about all that is measured from now on
  std::string refusal_;        // empty unless nothing more may be measured
  std::string work_began_at_;  // since it was last idle, which is what the next three are about
  std::string new_speed_at_;   // empty unless all earlier results have become due again
  std::vector<Measured> measured_;
  std::size_t vouched_for_ = 0;  // how many of those came before the last good reading
};

}  // namespace opjudge
