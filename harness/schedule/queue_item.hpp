// What the scheduler keeps of each assignment and of each device.
#pragma once

#include "harness/schedule/drift_watch.hpp"
#include "harness/schedule/scheduler.hpp"

namespace opjudge {

struct QueueItem {
  enum class State : unsigned char { unbuilt, building, ready, measuring, done };

  Assignment assignment;
  State state = State::unbuilt;
  bool deferred = false;  // the workload has said `try_later`
  bool repeated = false;  // because of drift, which it is once at most
  double fraction = 0;
  int watchers = 0;  // how often it is among the devices' `measured`
};

// What one device's thread keeps.
struct DeviceState {
  struct Measured {
    QueueItem* item;
    Entry entry;  // with no variants
  };

  Device& device;
  std::optional<DriftWatch> watch;
  std::optional<std::string> noise;
  Strings doubts;  // about all that it measures from now on
  std::vector<Measured> measured;
  std::size_t vouched_for = 0;  // how many of those came before the last good reading
};

}  // namespace opjudge
