// Runs independent compilations side by side.
#include "harness/batch/parallel.hpp"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <mutex>
#include <vector>

#include "base/host_memory.hpp"

namespace opjudge {
std::size_t worker_count(std::size_t spared_cores) {
  constexpr std::uint64_t memory_each = std::uint64_t{3} << 29U;  // nvcc on a Thrust sort
  cpu_set_t cores;
  const std::size_t usable =
      sched_getaffinity(0, sizeof cores, &cores) == 0 ? static_cast<std::size_t>(CPU_COUNT(&cores)) : 1;
  return std::max<std::size_t>(
      std::min(count_of(available_memory()) / memory_each, usable - std::min(usable / 2, spared_cores)), 1);
}

void in_parallel(std::size_t count, const std::function<void(std::size_t)>& work,
                 const std::function<void(std::size_t)>& tell, std::size_t spared_cores) {
  std::atomic<std::size_t> next = 0;
  std::size_t finished = 0;
  std::mutex telling;
  tell(0);
  const auto drain = [&] {
    for (std::size_t i = next++; i < count; i = next++) {
      try {
        work(i);
      } catch (...) {
        next = count;
        throw;
      }
      const std::scoped_lock lock(telling);
      tell(++finished);
    }
  };
  std::vector<std::future<void>> workers(std::min(count, worker_count(spared_cores)));
  for (std::future<void>& worker : workers) worker = std::async(std::launch::async, drain);
  for (std::future<void>& worker : workers) worker.get();
}

}  // namespace opjudge
