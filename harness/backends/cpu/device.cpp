// The CPU as a device: the cores that this process may run on.
#include "harness/backends/device.hpp"

#include <fmt/format.h>
#include <omp.h>
#include <sched.h>
#include <sys/utsname.h>

#include <optional>
#include <vector>

#include "base/errors.hpp"
#include "base/files.hpp"
#include "base/host_memory.hpp"
#include "base/parallel.hpp"
#include "base/quantity.hpp"
#include "base/text.hpp"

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

// A virtual machine may show the whole host's cache, or none.
std::optional<Bytes> stated_cache_size() {
  const char* text = std::getenv("OPJUDGE_CPU_CACHE_SIZE");
  if (text == nullptr) return std::nullopt;
  try {
    if (const Bytes size = parse_bytes(text); size >= mebibytes(1)) return size;
  } catch (const InputError& error) {
    throw Unavailable(std::string("OPJUDGE_CPU_CACHE_SIZE: ") + error.what());
  }
  throw Unavailable("OPJUDGE_CPU_CACHE_SIZE must be at least 1Mi");
}

// The last level, over all of its instances that our cores use.
Bytes cache_size(const std::vector<std::size_t>& numbers) {
  if (const std::optional<Bytes> stated = stated_cache_size()) return *stated;
  Strings counted;
  std::uint64_t total = 0;
  for (const std::size_t core : numbers) {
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
    devices.push_back({fmt::format("{}, {} core{}", model_name(), set.size(), set.size() == 1 ? "" : "s"),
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

void admit(Policy&) {}

bool has_own_memory() { return false; }

Bytes free_memory() { return available_memory(); }

std::string obstacle_to_sharing() { return ""; }
void synchronize() {}
std::string take_last_error() { return ""; }

struct ContextFence::State {};
ContextFence::ContextFence() = default;
ContextFence::~ContextFence() = default;

std::string ContextFence::method() { return "host clock"; }

void ContextFence::signal_completion_on(const SharedWord& /*flag*/) {}

Microseconds ContextFence::time(const std::function<void()>& call, bool /*head_start*/, std::uint32_t /*ticket*/) {
  // Start on the one core that has no worker, yet leave new threads free to use them all.
  run_on({cores().front()});
  run_on(cores());
  const auto start = Clock::now();
  call();
  return Clock::now() - start;
}

}  // namespace opjudge::device
