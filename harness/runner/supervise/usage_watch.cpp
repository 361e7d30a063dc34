// Holds a runner to its limits on memory, threads and disk.
#include "harness/runner/supervise/usage_watch.hpp"

#include <fmt/format.h>

#include "harness/sandbox/process/process_group.hpp"

namespace opjudge {
namespace {

std::int64_t field(const std::string& status, std::string_view name) {
  const std::size_t place = status.find(name);
  return place == status.npos ? 0 : std::strtoll(status.c_str() + place + name.size(), nullptr, 10);
}

// The high-water mark also shows memory that was given back between two looks. Libraries' pages are left out.
// gVisor reports only what is resident now, and not of what kind it is.
std::int64_t resident_bytes(const std::string& status) {
  return 1024 * (std::max(field(status, "\nVmHWM:"), field(status, "\nVmRSS:")) - field(status, "\nRssFile:") +
                 field(status, "\nVmSwap:"));
}

std::string status_of(pid_t process) { return read_if_present(fmt::format("/proc/{}/status", process)); }

Status over(const char* what, std::uint64_t used, Bytes limit) {
  if (used <= count_of(limit)) return {};
  const std::string amount = format_bytes(Bytes{used});
  return {Verdict::memory_limit, fmt::format("it used {} of {}, {}over the limit of {}", amount, what,
                                             amount == format_bytes(limit) ? "just " : "", format_bytes(limit))};
}

}  // namespace

UsageWatch::UsageWatch(pid_t runner, fs::path scratch, const Limits& limits, DeviceMemory device_memory,
                       bool starts_processes)
    : runner_(runner),
      starts_processes_(starts_processes),
      device_memory_(std::move(device_memory)),
      scratch_(runner, std::move(scratch), starts_processes),
      limits_(limits),
      device_free_(device_free()) {
  const std::string status = status_of(runner_);
  own_memory_ = resident_bytes(status);
  own_threads_ = field(status, "\nThreads:") - 1;
  const std::size_t spare = device_memory_.spare;
  const Bytes left{std::max<std::uint64_t>(static_cast<std::uint64_t>(device_free_), 2 * spare) - spare};
  limits_.device_memory = limits.device_memory == Bytes{} ? left : std::min(left, limits.device_memory);
}

std::int64_t UsageWatch::device_free() const {
  return device_memory_.free ? static_cast<std::int64_t>(count_of(device_memory_.free())) : 0;
}

void UsageWatch::resume(bool is_alone) {
  if (is_alone) device_free_ = device_free();
}

Status UsageWatch::look(bool is_alone, bool is_hurried) {
  const std::string status = status_of(runner_);
  usage_.peak_memory.host_bytes =
      std::max(usage_.peak_memory.host_bytes,
               static_cast<std::uint64_t>(std::max<std::int64_t>(resident_bytes(status) - own_memory_, 0)));
  threads_ = field(status, "\nThreads:") - own_threads_;
  if (Status status = starts_processes_ ? look_at_children() : Status{}; !status.accepted()) return status;
  if (threads_ > limits_.threads) {
    return {Verdict::rule_violation, fmt::format("it had more than the limit of {} threads", limits_.threads)};
  }
  const bool skips_disk = is_hurried && Clock::now() - looked_at_disk_ < std::chrono::milliseconds(50);
  for (Status status : {over("host memory", usage_.peak_memory.host_bytes, limits_.memory),
                        is_alone ? look_at_device() : Status{}, skips_disk ? Status{} : look_at_disk()}) {
    if (!status.accepted()) return status;
  }
  return {};
}

// They are mostly compilers, so together they may have as much memory as one of those.
Status UsageWatch::look_at_children() {
  std::int64_t bytes = 0;
  for (const pid_t member : members_of(runner_)) {
    const std::string status = member == runner_ ? "" : status_of(member);
    threads_ += field(status, "\nThreads:");
    bytes += 1024 * (field(status, "\nVmRSS:") - field(status, "\nRssFile:") + field(status, "\nVmSwap:"));
  }
  return over("host memory in the processes that it started", static_cast<std::uint64_t>(bytes),
              limits_.compile_memory);
}

Status UsageWatch::look_at_device() {
  const std::int64_t now = device_free();
  device_held_ = std::max<std::int64_t>(device_held_ + std::exchange(device_free_, now) - now, 0);
  usage_.peak_memory.device_bytes =
      std::max(usage_.peak_memory.device_bytes, static_cast<std::uint64_t>(device_held_));
  return over("device memory", usage_.peak_memory.device_bytes, limits_.device_memory);
}

Status UsageWatch::look_at_disk() {
  const std::optional<std::uint64_t> used = scratch_.bytes();
  looked_at_disk_ = Clock::now();
  if (!used) return {Verdict::rule_violation, "it kept files in its scratch folder where they cannot be measured"};
  if (*used < count_of(limits_.scratch)) return {};
  return {Verdict::rule_violation, "it filled its scratch folder, whose limit is " + format_bytes(limits_.scratch)};
}

}  // namespace opjudge
