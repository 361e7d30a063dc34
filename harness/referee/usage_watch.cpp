// Holds a runner to its limits on memory, threads and disk.
#include "harness/referee/usage_watch.hpp"

#include <fmt/format.h>

#include "harness/backends/device.hpp"

namespace opjudge {
namespace {

std::int64_t field(const std::string& status, std::string_view name) {
  const std::size_t place = status.find(name);
  return place == status.npos ? 0 : std::strtoll(status.c_str() + place + name.size(), nullptr, 10);
}

// The high-water mark also shows memory that was given back between two looks. Libraries' pages are left out.
std::int64_t resident_bytes(const std::string& status) {
  return 1024 * (field(status, "\nVmHWM:") - field(status, "\nRssFile:") + field(status, "\nVmSwap:"));
}

std::int64_t device_free() {
  return device::has_own_memory() ? static_cast<std::int64_t>(count_of(device::free_memory())) : 0;
}

Ruling over(const char* what, std::uint64_t used, Bytes limit) {
  if (used <= count_of(limit)) return {};
  return {Verdict::memory_limit, fmt::format("it used {} of {}, over the limit of {}", format_bytes(Bytes{used}),
                                             what, format_bytes(limit))};
}

}  // namespace

UsageWatch::UsageWatch(pid_t runner, fs::path scratch, const Limits& limits, std::size_t spare)
    : status_file_(fmt::format("/proc/{}/status", runner)),
      scratch_(runner, std::move(scratch)),
      limits_(limits),
      device_free_(device_free()) {
  const std::string status = read_if_present(status_file_);
  own_memory_ = resident_bytes(status);
  own_threads_ = field(status, "\nThreads:") - 1;
  const Bytes left{std::max<std::uint64_t>(static_cast<std::uint64_t>(device_free_), 2 * spare) - spare};
  limits_.device_memory = limits.device_memory == Bytes{} ? left : std::min(left, limits.device_memory);
}

void UsageWatch::resume() { device_free_ = device_free(); }

Ruling UsageWatch::look() {
  const std::string status = read_if_present(status_file_);
  usage_.peak_memory.host_bytes =
      std::max(usage_.peak_memory.host_bytes,
               static_cast<std::uint64_t>(std::max<std::int64_t>(resident_bytes(status) - own_memory_, 0)));
  threads_ = field(status, "\nThreads:") - own_threads_;
  if (threads_ > limits_.threads) {
    return {Verdict::rule_violation, fmt::format("it had more than the limit of {} threads", limits_.threads)};
  }
  for (Ruling ruling :
       {over("host memory", usage_.peak_memory.host_bytes, limits_.memory), look_at_device(), look_at_disk()}) {
    if (!ruling.accepted()) return ruling;
  }
  return {};
}

Ruling UsageWatch::look_at_device() {
  const std::int64_t now = device_free();
  device_held_ = std::max<std::int64_t>(device_held_ + std::exchange(device_free_, now) - now, 0);
  usage_.peak_memory.device_bytes =
      std::max(usage_.peak_memory.device_bytes, static_cast<std::uint64_t>(device_held_));
  return over("device memory", usage_.peak_memory.device_bytes, limits_.device_memory);
}

Ruling UsageWatch::look_at_disk() const {
  const std::optional<std::uint64_t> used = scratch_.bytes();
  if (!used) return {Verdict::rule_violation, "it kept files in its scratch folder where they cannot be measured"};
  if (*used < count_of(limits_.scratch)) return {};
  return {Verdict::rule_violation, "it filled its scratch folder, whose limit is " + format_bytes(limits_.scratch)};
}

}  // namespace opjudge
