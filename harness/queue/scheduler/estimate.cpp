// How many compilers may run, and how long a list of submissions takes.
#include "base/host_memory.hpp"
#include "base/parallel.hpp"
#include "harness/queue/scheduler/scheduler.hpp"

namespace opjudge {

std::size_t compiler_count(std::size_t gpus_at_work) {
  constexpr std::uint64_t memory_each = std::uint64_t{3} << 29U;  // nvcc on a Thrust sort
  const std::size_t cores = usable_cores();
  const std::size_t spared = std::min(cores / 2, 2 * gpus_at_work);
  return std::max<std::size_t>(std::min(count_of(available_memory()) / memory_each, cores - spared), 1);
}

Seconds estimate_duration(const std::vector<Assignment>& assignments, const Backend& backend, std::size_t devices) {
  const auto compilers =
      static_cast<double>(std::min(compiler_count(backend.is_host ? 0 : devices), assignments.size()));
  Seconds measuring{0};
  Seconds compiling{0};
  for (const Assignment& assignment : assignments) {
    measuring += assignment.estimate / static_cast<double>(devices);
    if (!assignment.submission.is_reference) compiling += backend.compile_estimate / compilers;
  }
  return backend.is_host ? measuring + compiling : std::max(measuring, compiling);
}

}  // namespace opjudge
