// Holds a runner to its limits on memory, threads and disk.
#pragma once

#include <sys/types.h>

#include <functional>

#include "base/files.hpp"
#include "harness/referee/protocol/limits.hpp"
#include "harness/sandbox/scratch_usage.hpp"
#include "scoring/entry/entry.hpp"

namespace opjudge {

struct DeviceMemory {
  std::function<Bytes()> free;  // empty where the device has none of its own
  std::size_t spare = 0;        // what checking will take
};

// A limit on address space would break CUDA, and one on processes does not bind root, so this one looks instead.
class UsageWatch {
 public:
  // What the runner holds now is the judge's own.
  UsageWatch(pid_t runner, fs::path scratch, const Limits& limits, DeviceMemory device_memory,
             bool starts_processes);

  // Just before the runner wakes. What the referee has allocated since the last look is not the runner's.
  void resume(bool is_alone);
  // Accepted, or the limit that has been passed, as a clause. What happens to the device's memory is put down to
  // the runner only while it `is_alone` there.
  // In a hurry, the disk is measured only every 50 ms: for a Python runner that takes longer than a short call.
  Status look(bool is_alone, bool is_hurried = false);

  ScratchUsage& scratch() { return scratch_; }
  const Usage& usage() const { return usage_; }
  std::int64_t threads() const { return threads_; }  // the submission's, at the last look

 private:
  std::int64_t device_free() const;
  Status look_at_children();
  Status look_at_device();
  Status look_at_disk();

  pid_t runner_;
  bool starts_processes_;
  DeviceMemory device_memory_;
  ScratchUsage scratch_;
  Limits limits_;
  std::int64_t own_memory_ = 0;
  std::int64_t own_threads_ = 0;
  std::int64_t threads_ = 0;
  std::int64_t device_free_ = 0;
  std::int64_t device_held_ = 0;
  Usage usage_;
  Clock::time_point looked_at_disk_;
};

}  // namespace opjudge
