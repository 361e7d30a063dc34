// Runs independent compilations side by side.
#include "harness/batch/parallel.hpp"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <mutex>
#include <vector>

namespace opjudge {
namespace {

std::size_t worker_count() {
  constexpr long memory_each = 2L << 30U;  // nvcc on a Thrust sort
  cpu_set_t cores;
  const long usable = sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
  return static_cast<std::size_t>(
      std::clamp(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE) / memory_each, 1L, usable));
}

}  // namespace

void in_parallel(std::size_t count, const std::function<void(std::size_t)>& work,
                 const std::function<void(std::size_t)>& tell) {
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
  std::vector<std::future<void>> workers(std::min(count, worker_count()));
  for (std::future<void>& worker : workers) worker = std::async(std::launch::async, drain);
  for (std::future<void>& worker : workers) worker.get();
}

}  // namespace opjudge
