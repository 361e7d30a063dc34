// The least time that the device needs for a case, by rates measured on it.
#pragma once

#include <opjudge/task.hpp>

#include "harness/referee/cache_evictor.hpp"

namespace opjudge {

class Floor {
 public:
  Floor(const DeviceFacts& facts, const CacheEvictor& evictor);

  Microseconds of(const Plan& plan) { return launch_ + std::max(moving(plan), computing(plan)); }
  // A launch and one read of the inputs, and nothing else.
  Microseconds reading(const Plan& plan) const;

  Microseconds launch() const { return launch_; }
  Microseconds moving(const Plan& plan) const;
  Microseconds computing(const Plan& plan);

  // These measure anew, in bytes or operations a microsecond. A device that lacks the units has a rate of 0.
  double read_rate(std::size_t bytes) const;
  double arithmetic_rate(Arithmetic arithmetic, bool matrix_units) const;

 private:
  std::size_t bytes_moved(const Plan& plan) const;

  const CacheEvictor& evictor_;
  std::map<Arithmetic, double> rates_;
  Bytes cache_;
  Microseconds launch_{};
  double bytes_per_microsecond_ = 0;
};

}  // namespace opjudge
