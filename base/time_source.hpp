// The time of day and the passing of time, behind an interface that tests replace.
#pragma once

#include <chrono>
#include <string>

#include "base/quantity.hpp"

namespace opjudge {

using Moment = std::chrono::sys_time<std::chrono::milliseconds>;

// As 2026-01-31T12:00:00.000Z. Such texts sort as their times do.
std::string format_timestamp(Moment moment);

class TimeSource {
 public:
  virtual ~TimeSource() = default;

  virtual Moment time_of_day() const = 0;
  virtual Clock::time_point now() const = 0;  // never goes back
  virtual void sleep(Seconds duration) const = 0;

  std::string timestamp() const { return format_timestamp(time_of_day()); }
};

const TimeSource& system_time();

}  // namespace opjudge
