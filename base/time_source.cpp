// The time of day and the passing of time.
#include "base/time_source.hpp"

#include <fmt/chrono.h>

#include <ctime>
#include <thread>

namespace opjudge {
namespace {

class SystemTime final : public TimeSource {
 public:
  Moment time_of_day() const override {
    return std::chrono::floor<std::chrono::milliseconds>(std::chrono::system_clock::now());
  }
  Clock::time_point now() const override { return Clock::now(); }
  void sleep(Seconds duration) const override { std::this_thread::sleep_for(duration); }
};

}  // namespace

std::string format_timestamp(Moment moment) {
  const auto milliseconds = moment.time_since_epoch().count();
  return fmt::format("{:%Y-%m-%dT%H:%M:%S}.{:03}Z", fmt::gmtime(std::time_t{milliseconds / 1000}),
                     milliseconds % 1000);
}

const TimeSource& system_time() {
  static const SystemTime source;
  return source;
}

}  // namespace opjudge
