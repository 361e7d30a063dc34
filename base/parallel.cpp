// Independent pieces of work, side by side.
#include "base/parallel.hpp"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <future>
#include <vector>

#include "base/control_groups.hpp"
#include "base/errors.hpp"

namespace opjudge {

std::vector<std::size_t> allowed_cores() {
  cpu_set_t set;
  if (sched_getaffinity(0, sizeof set, &set) != 0) throw_errno("cannot list the processor's cores");
  std::vector<std::size_t> numbers;
  for (std::size_t core = 0; core < CPU_SETSIZE; ++core) {
    if (CPU_ISSET(core, &set)) numbers.push_back(core);
  }
  return numbers;
}

std::size_t usable_cores() {
  const auto count = static_cast<double>(allowed_cores().size());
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
