// Hardware counters on an AMD GPU.
#include <fmt/format.h>

#include "base/csv.hpp"
#include "harness/inspect/counters.hpp"
#include "harness/inspect/sanitizers.hpp"
#include "harness/process/layout.hpp"
#include "harness/process/work_folder.hpp"

namespace opjudge {
namespace {

struct RocprofMetric {
  int pass;  // -1 for a column that every run has
  const char *group, *label, *name, *unit;
};

constexpr auto rocprof_metrics = std::to_array<RocprofMetric>({
    {-1, "basic", "time", "DurationNs", "ns"},
    {-1, "basic", "threads", "grd", ""},
    {-1, "basic", "threads a block", "wgr", ""},
    {-1, "local", "scratch", "scr", "byte"},
    {0, "memory", "read from memory", "FetchSize", "KiB"},
    {1, "memory", "written to memory", "WriteSize", "KiB"},
    {2, "l2", "L2 hit rate", "L2CacheHit", "%"},
    {3, "pipes", "vector units", "VALUBusy", "%"},
    {3, "pipes", "scalar unit", "SALUBusy", "%"},
    {3, "bank_conflicts", "stalled by conflicts", "LDSBankConflict", "%"},
});

// rocprof is a script that hands its arguments to a shell.
void require_plain(const fs::path& path) {
  if (!std::ranges::all_of(path.native(), [](unsigned char c) {
        return std::isalnum(c) != 0 || contains("/._-+", std::string(1, static_cast<char>(c)));
      }))
    throw Unavailable("rocprof cannot take the path " + path.string());
}

}  // namespace

std::vector<Counter> parse_rocprof(const std::string& table) {
  const Strings lines = split(table, '\n');
  const Strings headings = lines.empty() ? Strings{} : csv_cells(lines[0]);
  std::vector<Counter> counters;
  int marks = 0;
  int launch = 0;
  for (const std::string& line : lines) {
    std::map<std::string, std::string> row;
    const Strings cells = csv_cells(line);
    for (std::size_t i = 0; i < std::min(cells.size(), headings.size()); ++i) row[headings[i]] = cells[i];
    const auto number = [&](const char* column) { return std::strtod(row[column].c_str(), nullptr); };
    if (row["KernelName"].starts_with("opjudge_mark")) {
      ++marks;
    } else if (marks == 1) {
      if (row.contains("EndNs")) row["DurationNs"] = std::to_string(number("EndNs") - number("BeginNs"));
      const std::string kernel =
          fmt::format("{} {}", ++launch,
                      readable_name(replace_all(replace_all(row["KernelName"], " [clone .kd]", ""), ".kd", "")));
      for (const RocprofMetric& metric : rocprof_metrics) {
        if (row.contains(metric.name))
          counters.push_back({metric.group, kernel, metric.label, metric.name, metric.unit, number(metric.name)});
      }
    }
  }
  return counters;
}

std::vector<Counter> read_with_rocprof(const Job& job, const LocalDevice& device) {
  const fs::path rocprof = find_tool("rocprof", device.toolchain());
  if (rocprof.empty()) throw Unavailable("rocprof is not installed");
  const WorkFolder folder;
  for (const fs::path& path : {folder.path(), layout::backend(device.backend().name)}) require_plain(path);
  std::vector<Counter> counters;
  for (int pass = 0; pass <= rocprof_metrics.back().pass; ++pass) {
    std::string request = "pmc :";
    for (const RocprofMetric& metric : rocprof_metrics)
      request += metric.pass == pass ? std::string(" ") + metric.name : "";
    const fs::path input = folder.path() / fmt::format("pass{}.txt", pass);
    const fs::path output = fs::path(input).replace_extension(".csv");
    write_atomically(input, request + "\n");
    RefereeLink referee(device.backend(), device.number(),
                        {{rocprof, "--timestamp", "on", "-i", input, "-o", output}, {}, folder.path() / "log"});
    referee.request<ProfileResult>(ProfileJob{job, true}, job);
    referee.close();
    for (const Counter& found : parse_rocprof(read_if_present(output))) {
      if (std::ranges::none_of(counters, [&](const Counter& known) {
            return known.kernel == found.kernel && known.metric == found.metric;
          }))
        counters.push_back(found);
    }
  }
  if (counters.empty())
    throw Unavailable("rocprof saw no kernel: " + printable(shorten(read_if_present(folder.path() / "log"), 300)));
  std::ranges::stable_sort(counters, {}, [](const Counter& counter) { return std::stoi(counter.kernel); });
  return counters;
}

}  // namespace opjudge
