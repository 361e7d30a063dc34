// Collects what a child prints, within bounds.
#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "harness/sandbox/process/child.hpp"
#include "harness/sandbox/process/device_lock.hpp"

namespace opjudge {

// Keeps the first `limit` bytes that come through a pipe and counts the rest.
class OutputLog {
 public:
  OutputLog(Descriptor pipe, std::size_t limit);

  int descriptor() const { return pipe_.get(); }  // negative once the writers have gone
  void read_some();                               // never blocks
  std::string text() const;

 private:
  Descriptor pipe_;
  std::size_t limit_;
  std::string kept_;
  std::size_t dropped_ = 0;
};

struct Captured {
  std::optional<Ending> ending;  // empty if it ran out of time
  std::string output;            // standard output and standard error together
  Seconds time{0};               // that has counted against its limit

  bool succeeded() const { return ending && ending->clean(); }
};

// If the command has a descriptor, standard error goes there instead.
Captured run_captured(Command command, Seconds limit, std::size_t output_limit = std::size_t{1} << 20U);

// The same for a command that runs under `confine`, and is stopped whenever a measurement needs its cores.
Captured run_giving_way(Command command, Seconds limit, std::size_t output_limit);

// For poll: the time to a deadline in milliseconds, rounded up, and no more than `most`.
int milliseconds_until(std::chrono::time_point<Clock, Seconds> deadline, int most);

}  // namespace opjudge
