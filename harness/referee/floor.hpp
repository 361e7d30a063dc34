// The least time that the device needs for a case, by rates measured on it.
#pragma once

#include <opjudge/task.hpp>

#include "harness/referee/cache_evictor.hpp"

namespace opjudge {

class Floor {
 public:
  Floor(const DeviceFacts& facts, const CacheEvictor& evictor);

  Microseconds of(const Plan& plan) { return least_launch() + std::max(moving(plan), computing(plan)); }
  // The part of that which no entry can beat: it leaves out arithmetic for which the device has faster instructions
  // than were measured.
  Microseconds bound_of(const Plan& plan);

  // Keeps each rate that is better now. Neighbours on a shared machine may have slowed the first measurement.
  void measure_again();

  Microseconds launch() const { return launch_; }
  Microseconds moving(const Plan& plan) const;
  Microseconds computing(const Plan& plan);

  // These measure anew, in bytes or operations a microsecond. A device that lacks the units has a rate of 0.
  double read_rate(std::size_t bytes) const;
  double arithmetic_rate(Arithmetic arithmetic, bool matrix_units) const;

 private:
  double usual(const std::string& name, double measured_rate) const;
  Microseconds least_launch() const;
  std::size_t bytes_moved(const Plan& plan) const;
  double best_arithmetic_rate(Arithmetic arithmetic) const;

  const CacheEvictor& evictor_;
  std::map<Arithmetic, double> rates_;
  Bytes cache_;
  std::size_t probe_bytes_;
  std::string device_key_;
  Microseconds launch_ = Microseconds::max();
  double read_rate_ = 0;
  double moving_rate_ = 0;  // of a read, or of a copy's reading and writing together, whichever is higher
};

}  // namespace opjudge
