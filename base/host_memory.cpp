// The machine's memory.
#include "base/host_memory.hpp"

#include <unistd.h>

#include <algorithm>

#include "base/control_groups.hpp"
#include "base/files.hpp"

namespace opjudge {

Bytes total_memory() {
  const auto installed = static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  static const Bytes allowed = memory_limit_of_groups().value_or(Bytes{installed});
  return std::min(Bytes{installed}, allowed);
}

Bytes available_memory() {
  const std::string facts = read_if_present("/proc/meminfo");
  constexpr std::string_view label = "MemAvailable:";
  const std::size_t place = facts.find(label);
  if (place == facts.npos) return total_memory();
  return std::min(total_memory(), Bytes{std::strtoull(facts.c_str() + place + label.size(), nullptr, 10) * 1024});
}

}  // namespace opjudge
