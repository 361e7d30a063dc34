// The size of the CPU's last-level cache.
#include "harness/backends/cpu/cache_size.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <optional>

#include "base/errors.hpp"
#include "base/files.hpp"
#include "base/text.hpp"

namespace opjudge::device {
namespace {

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

}  // namespace

Bytes cache_size(const std::vector<std::size_t>& cores) {
  if (const std::optional<Bytes> stated = stated_cache_size()) return *stated;
  Strings counted;
  std::uint64_t total = 0;
  for (const std::size_t core : cores) {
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

}  // namespace opjudge::device
