// Counts what the CPU does during a call.
#include "harness/referee/perf_events.hpp"

#include <linux/perf_event.h>
#include <sys/syscall.h>

#include <array>
#include <cstring>

#include "base/descriptor.hpp"
#include "base/errors.hpp"
#include "base/files.hpp"

namespace opjudge {
namespace {

struct PerfEvent {
  const char* name;
  std::uint32_t type;
  std::uint64_t number;
};

constexpr auto perf_events = std::to_array<PerfEvent>({
    {"nanoseconds on a core", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_TASK_CLOCK},
    {"page faults", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS},
    {"cycles", PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES},
    {"instructions", PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS},
    {"mispredicted branches", PERF_TYPE_HARDWARE, PERF_COUNT_HW_BRANCH_MISSES},
    {"cache misses", PERF_TYPE_HARDWARE, PERF_COUNT_HW_CACHE_MISSES},
});

// One for each thread, which also counts the threads that it starts.
std::vector<Descriptor> open_perf_event(pid_t process, const PerfEvent& event) {
  perf_event_attr wish{};
  wish.size = sizeof wish;
  wish.type = event.type;
  wish.config = event.number;
  wish.inherit = wish.exclude_kernel = wish.exclude_hv = 1;
  std::vector<Descriptor> counters;
  for (const fs::path& thread : visible_children(fs::path("/proc") / std::to_string(process) / "task")) {
    Descriptor counter(static_cast<int>(
        syscall(SYS_perf_event_open, &wish, std::stoi(thread.filename()), -1, -1, PERF_FLAG_FD_CLOEXEC)));
    if (counter) counters.push_back(std::move(counter));
  }
  return counters;
}

}  // namespace

std::vector<Figure> count_perf_events(pid_t process, const std::function<void()>& work) {
  std::vector<std::pair<const char*, std::vector<Descriptor>>> opened;
  for (const PerfEvent& event : perf_events) {
    if (std::vector<Descriptor> counters = open_perf_event(process, event); !counters.empty())
      opened.emplace_back(event.name, std::move(counters));
  }
  if (opened.empty())
    throw Unavailable(std::string("perf_event is refused (") + std::strerror(errno) +
                      "); kernel.perf_event_paranoid must be 2 or less");
  work();
  std::vector<Figure> figures;
  for (const auto& [name, counters] : opened) {
    figures.push_back({name});
    for (const Descriptor& counter : counters) {
      if (std::uint64_t count = 0; read(counter.get(), &count, sizeof count) == sizeof count)
        figures.back().value += static_cast<double>(count);
    }
  }
  return figures;
}

}  // namespace opjudge
