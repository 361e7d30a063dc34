// The CPU as a device: the cores that this process may run on.
#include "harness/backends/device.hpp"

#include <fmt/format.h>
#include <omp.h>
#include <sched.h>
#include <sys/utsname.h>

#include <cstring>
#include <vector>

#include "base/errors.hpp"
#include "base/files.hpp"
#include "base/host_memory.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"
#include "harness/backends/cpu/cache_size.hpp"

namespace opjudge::device {
namespace {

std::vector<std::size_t>& cores() {
  static std::vector<std::size_t> allowed = allowed_cores();
  return allowed;
}

void run_on(const std::vector<std::size_t>& numbers) {
  cpu_set_t set;
  CPU_ZERO(&set);
  for (const std::size_t core : numbers) CPU_SET(core, &set);
  sched_setaffinity(0, sizeof set, &set);
}

std::string model_name() {
  for (const std::string& line : split(read_if_present("/proc/cpuinfo"), '\n')) {
    if (line.starts_with("model name")) return std::string(trim(line.substr(line.find(':') + 1)));
  }
  return "CPU";
}

// OPJUDGE_CPU_DEVICES=N makes N devices of equal size out of the cores.
std::vector<std::vector<std::size_t>> sets_of_cores() {
  const char* wish = std::getenv("OPJUDGE_CPU_DEVICES");
  const std::size_t count = wish != nullptr ? std::strtoul(wish, nullptr, 10) : 1;
  if (count < 1 || count > cores().size())
    throw Unavailable(fmt::format("OPJUDGE_CPU_DEVICES must be from 1 to {}, the number of cores", cores().size()));
  std::vector<std::vector<std::size_t>> sets(count);
  const std::size_t each = cores().size() / count;
  for (std::size_t i = 0; i < each * count; ++i) sets[i / each].push_back(cores()[i]);
  return sets;
}

}  // namespace

std::vector<DeviceFacts> list() {
  utsname system{};
  uname(&system);
  std::vector<DeviceFacts> devices;
  const std::vector<std::vector<std::size_t>> sets = sets_of_cores();
  devices.reserve(sets.size());
  for (const std::vector<std::size_t>& set : sets) {
    devices.push_back({fmt::format("{}, {}", model_name(), counted(set.size(), "core")),
                       fmt::format("cores-{}", fmt::join(set, "-")), "native",
                       Bytes{count_of(total_memory()) / sets.size()}, cache_size(set),
                       fmt::format("Linux {}", system.release)});
  }
  return devices;
}

// A runner inherits the set, and so finds it to be its only device.
void select(std::size_t number) {
  cores() = sets_of_cores().at(number);
  run_on(cores());
}

// OMP_PROC_BIND would also confine OpenBLAS and every new thread to one core, so only the workers are pinned.
void open() {
  const std::vector<std::size_t>& numbers = cores();
  omp_set_num_threads(static_cast<int>(numbers.size()));
#pragma omp parallel
  if (const auto thread = static_cast<std::size_t>(omp_get_thread_num()); thread > 0) run_on({numbers[thread]});
}

void allow_device_files(Policy&) {}

bool has_own_memory() { return false; }

Bytes free_memory() { return available_memory(); }

std::string obstacle_to_sharing() { return ""; }
void synchronize() {}
void copy(void* to, const void* from, std::size_t bytes) { std::memcpy(to, from, bytes); }
std::string take_last_error() { return ""; }

struct ContextFence::State {};
ContextFence::ContextFence() = default;
ContextFence::~ContextFence() = default;

std::string ContextFence::method() { return "host clock"; }

void ContextFence::signal_completion_on(const SharedPage& /*page*/) {}

void ContextFence::note_step(HostStep /*step*/) {}
void ContextFence::pause_steps_with(const std::function<void(bool)>& /*pause*/) {}
void ContextFence::pause_steps(bool /*is_paused*/) {}

void ContextFence::queue_idle_kernel(std::chrono::nanoseconds /*duration*/) {}

Microseconds ContextFence::time(const std::function<void()>& call, const Cue& /*cue*/) {
  // Start on the one core that has no worker, yet leave new threads free to use them all.
  run_on({cores().front()});
  run_on(cores());
  const auto start = Clock::now();
  call();
  return Clock::now() - start;
}

}  // namespace opjudge::device
