// Notices when other programs keep this process's threads from their cores.
#include "harness/referee/contention.hpp"

#include <sstream>

#include "base/files.hpp"

namespace opjudge {

std::map<std::string, ContentionWatch::ThreadTimes> ContentionWatch::read() {
  std::map<std::string, ThreadTimes> threads;
  for (const fs::path& thread : visible_children("/proc/self/task")) {
    std::istringstream nanoseconds(read_if_present(thread / "schedstat"));
    double running = 0;
    double waiting = 0;
    nanoseconds >> running >> waiting;
    threads[thread.filename()] = {Seconds{running / 1e9}, Seconds{waiting / 1e9}};
  }
  return threads;
}

bool ContentionWatch::host_was_busy() const {
  constexpr Seconds least_wait{0.02};
  for (const auto& [thread, now] : read()) {
    const ThreadTimes before = start_.contains(thread) ? start_.at(thread) : ThreadTimes{};
    const Seconds waiting = now.waiting - before.waiting;
    if (waiting > least_wait && waiting > (now.running - before.running) / 3) return true;
  }
  return false;
}

}  // namespace opjudge
