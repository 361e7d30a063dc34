// Finds what the second clock reads for one trusted bare call.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "base/time_source.hpp"

namespace opjudge {

// The readings scatter by half a microsecond and are alike in every runner, so those of the last runners are kept.
class BareCalibration {
 public:
  struct Reading {
    Microseconds elapsed;
    bool disturbed;  // another process has had the device
  };

  // In a new runner. None if another process keeps using the device.
  std::optional<Microseconds> measure(const std::function<Reading()>& call, const TimeSource& time);

 private:
  void keep(const std::vector<Microseconds>& readings);

  std::vector<Microseconds> kept_;  // the oldest runner's first
};

}  // namespace opjudge
