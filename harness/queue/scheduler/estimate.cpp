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

// With PyTorch loaded, a referee and its runner take about so much of each memory before they have any tensors. Two
// thirds of the device's are left for those.
std::size_t lane_count(const Device& device, std::size_t devices) {
  constexpr std::size_t most = 16;
  constexpr std::uint64_t host_memory_each = std::uint64_t{4} << 30U;
  constexpr std::uint64_t device_memory_each = std::uint64_t{3} << 29U;
  const std::size_t by_host =
      std::min<std::size_t>(usable_cores(), count_of(available_memory()) / host_memory_each) / devices;
  const std::size_t by_device = count_of(device.facts().memory) / 3 / device_memory_each;
  return std::clamp<std::size_t>(std::min(by_host, by_device), 1, most);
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
