// The CPU as a device: the cores that this process may run on.
#include "harness/backends/device.hpp"

#include <fmt/format.h>
#include <omp.h>
#include <sched.h>

#include <vector>

#include "base/errors.hpp"
#include "base/files.hpp"
#include "base/text.hpp"

namespace opjudge::device {
namespace {

const std::vector<std::size_t>& cores() {
  static const std::vector<std::size_t> allowed = [] {
    cpu_set_t set;
    if (sched_getaffinity(0, sizeof set, &set) != 0) throw_errno("cannot list the processor's cores");
    std::vector<std::size_t> numbers;
    for (std::size_t core = 0; core < CPU_SETSIZE; ++core) {
      if (CPU_ISSET(core, &set)) numbers.push_back(core);
    }
    return numbers;
  }();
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

// The last level, over all of its instances that our cores use.
Bytes cache_size() {
  Strings counted;
  std::uint64_t total = 0;
  for (const std::size_t core : cores()) {
    fs::path last;
    for (const fs::path& level : visible_children(fmt::format("/sys/devices/system/cpu/cpu{}/cache", core))) {
      if (fs::exists(level / "size")) last = level;
    }
    if (const std::string users = read_if_present(last / "shared_cpu_list");
        !last.empty() && !contains(counted, users)) {
      counted.push_back(users);
      total += std::strtoull(read_if_present(last / "size").c_str(), nullptr, 10) * 1024;
    }
  }
  return total > 0 ? Bytes{total} : mebibytes(64);
}

Bytes memory_size() {
  const auto installed = static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  const std::uint64_t allowed = std::strtoull(read_if_present("/sys/fs/cgroup/memory.max").c_str(), nullptr, 10);
  return Bytes{allowed > 0 ? std::min(installed, allowed) : installed};
}

}  // namespace

DeviceFacts choose(const std::string& which) {
  const std::string identity = fmt::format("cores-{}", fmt::join(cores(), "-"));
  if (which != "0" && which != identity)
    throw Unavailable(fmt::format("there is no CPU device {}; the only one is 0", which));
  const std::size_t count = cores().size();
  return {fmt::format("{}, {} core{}", model_name(), count, count == 1 ? "" : "s"), identity, "native",
          memory_size(), cache_size()};
}

// OMP_PROC_BIND would also confine OpenBLAS and every new thread to one core, so only the workers are pinned.
void open() {
  const std::vector<std::size_t>& numbers = cores();
  omp_set_num_threads(static_cast<int>(numbers.size()));
#pragma omp parallel
  if (const auto thread = static_cast<std::size_t>(omp_get_thread_num()); thread > 0) run_on({numbers[thread]});
}

void admit(Policy&) {}

bool has_own_memory() { return false; }

Bytes free_memory() {
  const std::string facts = read_if_present("/proc/meminfo");
  constexpr std::string_view label = "MemAvailable:";
  const std::size_t place = facts.find(label);
  if (place == facts.npos) return memory_size();
  return std::min(memory_size(), Bytes{std::strtoull(facts.c_str() + place + label.size(), nullptr, 10) * 1024});
}

std::string obstacle_to_sharing() { return ""; }
void synchronize() {}
std::string take_last_error() { return ""; }

struct ContextFence::State {};
ContextFence::ContextFence() = default;
ContextFence::~ContextFence() = default;

std::string ContextFence::method() { return "host clock"; }

void ContextFence::finish_on(const SharedWord& /*line*/) {}

Microseconds ContextFence::time(const std::function<void()>& call, bool /*head_start*/, std::uint32_t /*ticket*/) {
  // Start on the one core that has no worker, yet leave new threads free to use them all.
  run_on({cores().front()});
  run_on(cores());
  const auto start = Clock::now();
  call();
  return Clock::now() - start;
}

}  // namespace opjudge::device
