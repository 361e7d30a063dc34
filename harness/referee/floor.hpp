// The least time that the device needs for a case, by rates measured on it.
#pragma once

#include <opjudge/task.hpp>

#include "harness/referee/cache_evictor.hpp"

namespace opjudge {

class Floor {
 public:
  Floor(const DeviceFacts& facts, const CacheEvictor& evictor);

  Microseconds of(const Plan& plan);
  // A launch and one read of the inputs, and nothing else.
  Microseconds reading(const Plan& plan) const;

 private:
  double operations_per_microsecond(Arithmetic arithmetic);

  const CacheEvictor& evictor_;
  std::map<Arithmetic, double> rates_;
  Bytes cache_;
  Microseconds launch_{};
  double bytes_per_microsecond_ = 0;
};

}  // namespace opjudge
