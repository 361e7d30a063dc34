// A referee's turns at its device, which other referees may be using too.
#pragma once

#include <optional>

#include "harness/referee/protocol/protocol.hpp"
#include "harness/sandbox/process/device_lock.hpp"

namespace opjudge {

// Other jobs leave too little of the device for this one.
class Crowded : public std::runtime_error {
 public:
  Crowded() : std::runtime_error("other work has taken the device") {}
};

// Whether the words of a failure are those of an allocation that was refused, or of the system's killing for
// memory.
bool tells_of_memory(const std::string& reason);

class Turns {
 public:
  Turns(DeviceFacts facts, DeviceLock::WaitListener listener);

  // A job that does not share the device has it to itself until end().
  void begin(const Job& job);
  void end();

  // For what is timed. Returns once nothing else runs on the device. Throws Crowded if that does not come about.
  void take_alone();
  // For all else. It is also where a measurement that is waiting goes first, so no runner may be awake.
  void share();

  bool is_shared() const { return is_shared_; }
  // Whether the device's memory has been nearly used up at some point of this job.
  bool was_memory_short();
  // What it has taken to make the job's buffers, which tells how busy the driver is.
  void note_time_to_allocate(Seconds time) { time_to_allocate_ = time; }
  // Whether half of the memory has stayed free, and the job has waited little, for its turns or for the driver.
  bool had_room() const;
  Seconds waited() const { return lock_.waited() + paused_; }  // in all
  Seconds waited_in_job() const { return waited() - waited_before_job_; }
  DeviceLock& lock() { return lock_; }

 private:
  void lock_alone();
  void look_at_memory();

  DeviceFacts facts_;
  DeviceLock lock_;
  std::optional<DeviceLock> cores_;  // of the host, for a job that stops compilers
  bool is_shared_ = false;
  bool stops_compilers_ = false;
  Bytes least_free_memory_{};  // in this job
  Clock::time_point start_of_job_;
  Seconds waited_before_job_{0};
  Seconds time_to_allocate_{0};
  Clock::time_point next_look_;
  Seconds paused_{0};
};

}  // namespace opjudge
