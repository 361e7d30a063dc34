// Independent pieces of work, side by side.
#include "base/parallel.hpp"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <future>
#include <vector>

#include "base/control_groups.hpp"

namespace opjudge {

std::size_t usable_cores() {
  cpu_set_t cores;
  const double count = sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
  static const std::optional<double> allowed = cores_allowed_by_groups();
  return static_cast<std::size_t>(std::min(count, std::ceil(allowed.value_or(count))));
}

void in_parallel(std::size_t count, const std::function<void(std::size_t)>& work) {
  std::atomic<std::size_t> next = 0;
  const auto drain = [&] {
    for (std::size_t i = next++; i < count; i = next++) {
      try {
        work(i);
      } catch (...) {
        next = count;
        throw;
      }
    }
  };
  std::vector<std::future<void>> workers(std::min(count, usable_cores()));
  for (std::future<void>& worker : workers) worker = std::async(std::launch::async, drain);
  for (std::future<void>& worker : workers) worker.get();
}

}  // namespace opjudge
