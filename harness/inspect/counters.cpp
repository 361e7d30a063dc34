// Hardware counters of a submission's kernels.
#include "harness/inspect/counters.hpp"

#include <fmt/format.h>

#include "base/csv.hpp"
#include "harness/inspect/tools.hpp"
#include "harness/judge/rules.hpp"

namespace opjudge {
namespace {

struct Metric {
  const char *group, *label, *name;
};

constexpr auto ncu_metrics = std::to_array<Metric>({
    {"basic", "time", "gpu__time_duration.sum"},
    {"basic", "blocks", "launch__grid_size"},
    {"basic", "threads a block", "launch__block_size"},
    {"basic", "registers", "launch__registers_per_thread"},
    {"basic", "occupancy reached", "sm__warps_active.avg.pct_of_peak_sustained_active"},
    {"memory", "read from memory", "dram__bytes_read.sum"},
    {"memory", "written to memory", "dram__bytes_write.sum"},
    {"memory", "of the memory's rate", "gpu__dram_throughput.avg.pct_of_peak_sustained_elapsed"},
    {"memory", "global sectors loaded", "l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum"},
    {"memory", "global sectors stored", "l1tex__t_sectors_pipe_lsu_mem_global_op_st.sum"},
    {"local", "local loads", "smsp__inst_executed_op_local_ld.sum"},
    {"local", "local stores", "smsp__inst_executed_op_local_st.sum"},
    {"l2", "L2 hit rate", "lts__t_sector_hit_rate.pct"},
    {"l2", "L2 sectors", "lts__t_sectors.sum"},
    {"pipes", "FMA pipe", "sm__inst_executed_pipe_fma.avg.pct_of_peak_sustained_active"},
    {"pipes", "ALU pipe", "sm__inst_executed_pipe_alu.avg.pct_of_peak_sustained_active"},
    {"pipes", "special-function pipe", "sm__inst_executed_pipe_xu.avg.pct_of_peak_sustained_active"},
    {"pipes", "load and store pipe", "sm__inst_executed_pipe_lsu.avg.pct_of_peak_sustained_active"},
    {"pipes", "f64 pipe", "sm__inst_executed_pipe_fp64.avg.pct_of_peak_sustained_active"},
    {"pipes", "matrix pipe", "sm__pipe_tensor_cycles_active.avg.pct_of_peak_sustained_active"},
    {"bank_conflicts", "conflicts in loads", "l1tex__data_bank_conflicts_pipe_lsu_mem_shared_op_ld.sum"},
    {"bank_conflicts", "conflicts in stores", "l1tex__data_bank_conflicts_pipe_lsu_mem_shared_op_st.sum"},
});

}  // namespace

std::vector<Counter> parse_ncu(const std::string& report) {
  if (contains(report, "ERR_NVGPUCTRPERM"))
    throw Unavailable(
        "this user may not read the GPU's counters; the machine's owner can allow it (ERR_NVGPUCTRPERM)");
  std::map<std::pair<long, std::size_t>, Counter> found;
  Strings headings;
  for (const std::string& line : split(report, '\n')) {
    if (line.starts_with("==ERROR==")) throw Unavailable("ncu reported:" + printable(shorten(line.substr(9), 300)));
    const Strings cells = line.starts_with('"') ? csv_cells(line) : Strings{};
    if (contains(cells, "Metric Value")) headings = cells;
    const auto cell = [&](const char* heading) {
      const auto place = static_cast<std::size_t>(std::ranges::find(headings, heading) - headings.begin());
      return place < std::min(cells.size(), headings.size()) ? cells[place] : "";
    };
    const auto* metric = std::ranges::find(ncu_metrics, cell("Metric Name"), &Metric::name);
    const std::string value = replace_all(cell("Metric Value"), ",", "");
    if (metric == ncu_metrics.end() || value.empty() || std::isdigit(static_cast<unsigned char>(value[0])) == 0)
      continue;
    const long launch = std::clamp(std::strtol(cell("ID").c_str(), nullptr, 10), 0L, 1L << 30U);
    found[{launch, metric - ncu_metrics.begin()}] = {
        metric->group,
        fmt::format("{} {}", launch + 1, readable_name(cell("Kernel Name"))),
        metric->label,
        metric->name,
        printable(cell("Metric Unit")),
        std::strtod(value.c_str(), nullptr)};
  }
  std::vector<Counter> counters;
  counters.reserve(found.size());
  for (auto& [place, counter] : found) counters.push_back(std::move(counter));
  return counters;
}

static std::vector<Counter> read_perf_events(Job job, LocalDevice& device) {
  job.direct = false;
  const auto result = device.referee().request<ProfileResult>(ProfileJob{job, true}, job);
  if (result.counters.empty()) throw Unavailable(result.obstacle);
  std::vector<Counter> counters(result.counters.size());
  std::ranges::transform(result.counters, counters.begin(), [](const Figure& one) {
    return Counter{"basic", "1 call", one.name, one.name, "", one.value};
  });
  return counters;
}

static std::vector<Counter> read_with_ncu(Job job, LocalDevice& device) {
  const fs::path ncu = find_tool("ncu", device.toolchain());
  if (ncu.empty()) throw Unavailable("ncu is not installed; it comes with Nsight Compute");
  Strings names;
  for (const Metric& metric : ncu_metrics) names.emplace_back(metric.name);
  put_under_tool(
      job.launch,
      {ncu, "--target-processes=all", "--profile-from-start=off", "--clock-control=none", "--launch-count=100",
       "--csv", "--print-units=base", "--print-kernel-base=mangled", "--metrics=" + join(names, ",")},
      device.toolchain(), job.limits);
  job.limits.call_time += Seconds{60};
  job.limits.output = mebibytes(8);
  const auto result = device.referee().request<ProfileResult>(ProfileJob{job, true}, job);
  std::vector<Counter> counters = parse_ncu(result.output);
  if (counters.empty())
    throw Unavailable((result.obstacle.empty() ? "ncu saw no kernel" : result.obstacle) + " " +
                      printable(shorten(result.output, 300)));
  return counters;
}

std::vector<Counter> read_counters(Job job, LocalDevice& device) {
  const Backend& backend = device.backend();
  if (backend.profiler == Profiler::none) throw Unavailable("opjudge reads no counters on " + backend.name);
  if (backend.profiler == Profiler::ncu) return read_with_ncu(std::move(job), device);
  if (backend.profiler == Profiler::perf_event) return read_perf_events(std::move(job), device);
  if (!job.launch.can_run_in_referee())
    throw Unavailable("on " + backend.name + " they are read only for C++ files");
  if (job.limits.confined)
    throw Unavailable(
        "rocprof cannot read them from a confined submission; if you trust this one, add --unconfined");
  job.direct = true;
  job.timed = true;
  job.limits = reference_limits(false);
  return read_with_rocprof(job, device);
}

void write_counters(const fs::path& folder, const std::vector<Counter>& counters) {
  std::map<std::string, std::string> files;
  for (const Counter& counter : counters) {
    files.try_emplace(counter.group, "kernel,counter,metric,unit,value\r\n").first->second +=
        fmt::format("{},{},{},{},{}\r\n", csv_text(counter.kernel), csv_text(counter.label),
                    csv_text(counter.metric), csv_text(counter.unit), counter.value);
  }
  for (const auto& [group, text] : files) write_atomically(folder / (group + ".csv"), text);
}

}  // namespace opjudge
