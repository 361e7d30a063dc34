// The machine's memory.
#include "base/host_memory.hpp"

#include <unistd.h>

#include <algorithm>

#include "base/files.hpp"

namespace opjudge {

Bytes total_memory() {
  const auto installed = static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  const std::uint64_t allowed = std::strtoull(read_if_present("/sys/fs/cgroup/memory.max").c_str(), nullptr, 10);
  return Bytes{allowed > 0 ? std::min(installed, allowed) : installed};
}

Bytes available_memory() {
  const std::string facts = read_if_present("/proc/meminfo");
  constexpr std::string_view label = "MemAvailable:";
  const std::size_t place = facts.find(label);
  if (place == facts.npos) return total_memory();
  return std::min(total_memory(), Bytes{std::strtoull(facts.c_str() + place + label.size(), nullptr, 10) * 1024});
}

}  // namespace opjudge
