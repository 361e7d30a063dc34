// The limits of this process's control groups.
#include "base/control_groups.hpp"

#include <cstdlib>

#include "base/text.hpp"

namespace opjudge {
namespace {

// A line of the file `cgroup` is ID:CONTROLLERS:PATH, with no controllers in version 2. Empty if there is none.
fs::path own_group(const fs::path& process, const std::string& controller) {
  for (const std::string& line : split(read_if_present(process / "cgroup"), '\n')) {
    const std::size_t first = line.find(':');
    const std::size_t second = line.find(':', first + 1);
    const std::string controllers = line.substr(first + 1, second - first - 1);
    if (second != std::string::npos &&
        (controller.empty() ? controllers.empty() : contains(split(controllers, ','), controller)))
      return line.substr(second + 1);
  }
  return {};
}

// A line of `mountinfo` is ID PARENT DEVICE ROOT PLACE ... - TYPE SOURCE OPTIONS. In a container, ROOT may be a
// group.
std::vector<fs::path> group_folders(const fs::path& process, const std::string& controller) {
  std::vector<fs::path> folders;
  for (const std::string& line : split(read_if_present(process / "mountinfo"), '\n')) {
    const Strings words = split(line, ' ');
    const auto dash = std::ranges::find(words, "-");
    if (dash - words.begin() < 5 || words.end() - dash < 4) continue;
    const bool is_version_2 = dash[1] == "cgroup2";
    if (!is_version_2 && (dash[1] != "cgroup" || !contains(split(dash[3], ','), controller))) continue;
    folders.emplace_back(replace_all(words[4], "\\040", " "));
    for (const fs::path& part : own_group(process, is_version_2 ? "" : controller).lexically_relative(words[3])) {
      if (part == "..") break;
      folders.push_back(folders.back() / part);
    }
  }
  return folders;
}

// "max", -1 and a missing file all mean that there is no limit.
void keep_least(std::optional<double>& least, double limit) {
  if (limit > 0 && limit < 0x1p60) least = std::min(least.value_or(limit), limit);
}

double number_in(const std::string& text) { return std::strtod(text.c_str(), nullptr); }

}  // namespace

std::optional<Bytes> memory_limit_of_groups(const fs::path& process) {
  std::optional<double> least;
  for (const fs::path& folder : group_folders(process, "memory")) {
    for (const char* file : {"memory.max", "memory.limit_in_bytes"})
      keep_least(least, number_in(read_if_present(folder / file)));
  }
  return least ? std::optional(Bytes{static_cast<std::uint64_t>(*least)}) : std::nullopt;
}

std::optional<double> cores_allowed_by_groups(const fs::path& process) {
  std::optional<double> least;
  for (const fs::path& folder : group_folders(process, "cpu")) {
    const std::string both = read_if_present(folder / "cpu.max");  // the quota, and its period
    keep_least(least, number_in(both) / number_in(both.substr(both.find(' ') + 1)));
    keep_least(least, number_in(read_if_present(folder / "cpu.cfs_quota_us")) /
                          number_in(read_if_present(folder / "cpu.cfs_period_us")));
  }
  return least;
}

}  // namespace opjudge
