// Hardware counters on an AMD GPU.
#include <fmt/format.h>

#include <span>

#include "base/csv.hpp"
#include "harness/inspect/counters.hpp"
#include "harness/inspect/tools.hpp"
#include "harness/sandbox/process/layout.hpp"
#include "harness/sandbox/process/work_folder.hpp"

namespace opjudge {
namespace {

struct RocprofMetric {
  int pass;  // -1 for a column that every run has
  const char *group, *label, *name, *unit;
  const char* later_name = nullptr;  // in rocprofv3, if it is another
};

constexpr auto rocprof_metrics = std::to_array<RocprofMetric>({
    {-1, "basic", "time", "DurationNs", "ns"},
    {-1, "basic", "threads", "grd", "", "Grid_Size"},
    {-1, "basic", "threads a block", "wgr", "", "Workgroup_Size"},
    {-1, "local", "scratch", "scr", "byte", "Scratch_Size"},
    {0, "memory", "read from memory", "FetchSize", "KiB", "FETCH_SIZE"},
    {1, "memory", "written to memory", "WriteSize", "KiB", "WRITE_SIZE"},
    {2, "l2", "L2 hit rate", "L2CacheHit", "%", "TCC_HIT_sum TCC_MISS_sum"},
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

using CountedLaunch = std::map<std::string, std::string>;  // by column or counter, under the first rocprof's names

void use_first_names(CountedLaunch& launch) {
  const auto number = [&](const char* column) { return std::strtod(launch[column].c_str(), nullptr); };
  if (launch.contains("Kernel_Name")) launch["KernelName"] = launch["Kernel_Name"];
  for (const auto& [begin, end] : {std::pair{"BeginNs", "EndNs"}, {"Start_Timestamp", "End_Timestamp"}}) {
    if (launch.contains(end))
      launch["DurationNs"] = std::to_string(std::strtoull(launch[end].c_str(), nullptr, 10) -
                                            std::strtoull(launch[begin].c_str(), nullptr, 10));
  }
  if (launch.contains("TCC_HIT_sum"))
    launch["L2CacheHit"] =
        std::to_string(100 * number("TCC_HIT_sum") / std::max(number("TCC_HIT_sum") + number("TCC_MISS_sum"), 1.0));
  for (const RocprofMetric& metric : rocprof_metrics) {
    if (metric.later_name != nullptr && launch.contains(metric.later_name))
      launch[metric.name] = launch[metric.later_name];
  }
}

// In order. The first rocprof writes a row for each launch, and rocprofv3 one for each launch and counter.
std::map<long, CountedLaunch> launches_in(const std::string& table) {
  const std::vector<CsvRow> rows = csv_rows(table, ',');
  std::map<long, CountedLaunch> launches;
  for (const CsvRow& row : std::span(rows).subspan(1)) {
    CountedLaunch cells;
    for (std::size_t i = 0; i < std::min(row.cells.size(), rows[0].cells.size()); ++i)
      cells[rows[0].cells[i]] = row.cells[i];
    if (cells.size() < 2) continue;
    if (cells.contains("Counter_Name")) cells[cells["Counter_Name"]] = cells["Counter_Value"];
    launches[cells.contains("Dispatch_Id") ? std::strtol(cells["Dispatch_Id"].c_str(), nullptr, 10) : row.line]
        .merge(cells);
  }
  for (auto& [number, launch] : launches) use_first_names(launch);
  return launches;
}

// The command to put before the referee's, and the file that it will write.
std::pair<Strings, fs::path> rocprof_pass(const fs::path& rocprof, int pass, const fs::path& folder) {
  const bool is_third = rocprof.filename() == "rocprofv3";
  Strings names;
  for (const RocprofMetric& metric : rocprof_metrics) {
    if (metric.pass == pass)
      names.emplace_back(is_third && metric.later_name != nullptr ? metric.later_name : metric.name);
  }
  const std::string name = fmt::format("pass{}", pass);
  if (is_third) {
    Strings command = split("--pmc " + join(names, " "), ' ');
    command.insert(command.begin(), {rocprof, "--output-format", "csv", "-d", folder, "-o", name});
    command.emplace_back("--");
    return {command, folder / (name + "_counter_collection.csv")};
  }
  write_atomically(folder / (name + ".txt"), "pmc : " + join(names, " ") + "\n");
  return {{rocprof, "--timestamp", "on", "-i", folder / (name + ".txt"), "-o", folder / (name + ".csv")},
          folder / (name + ".csv")};
}

}  // namespace

std::vector<Counter> parse_rocprof(const std::string& table) {
  std::vector<Counter> counters;
  int marks = 0;
  int count = 0;
  for (auto& [number, launch] : launches_in(table)) {
    if (launch["KernelName"].starts_with("opjudge_mark")) {
      ++marks;
    } else if (marks == 1) {
      const std::string kernel =
          fmt::format("{} {}", ++count,
                      readable_name(replace_all(replace_all(launch["KernelName"], " [clone .kd]", ""), ".kd", "")));
      for (const RocprofMetric& metric : rocprof_metrics) {
        if (launch.contains(metric.name))
          counters.push_back({metric.group, kernel, metric.label, metric.name, metric.unit,
                              std::strtod(launch[metric.name].c_str(), nullptr)});
      }
    }
  }
  return counters;
}

std::vector<Counter> read_with_rocprof(const Job& job, const LocalDevice& device) {
  fs::path rocprof = find_tool("rocprofv3", device.toolchain());
  if (rocprof.empty()) rocprof = find_tool("rocprof", device.toolchain());
  if (rocprof.empty()) throw Unavailable("neither rocprofv3 nor rocprof is installed");
  const WorkFolder folder;
  for (const fs::path& path : {folder.path(), layout::backend(device.backend().name)}) {
    if (rocprof.filename() == "rocprof") require_plain(path);
  }
  std::vector<Counter> counters;
  for (int pass = 0; pass <= rocprof_metrics.back().pass; ++pass) {
    const auto [command, output] = rocprof_pass(rocprof, pass, folder.path());
    RefereeLink referee(device.backend(), device.number(), {command, {}, folder.path() / "log"});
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
