// Kernels' resources and counters, as tables and as documents.
#include "cli/kernel_report.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

namespace opjudge::cli {
namespace {

std::string bounds_text(const KernelResources& kernel) {
  if (kernel.bound_threads == 0) return "none";
  return kernel.bound_blocks > 0 ? fmt::format("{}, {}", kernel.bound_threads, kernel.bound_blocks)
                                 : std::to_string(kernel.bound_threads);
}

std::string amd_table(const std::vector<KernelResources>& kernels, const Palette& palette) {
  Table table({"kernel", ">VGPRs", ">SGPRs", ">scratch bytes", ">spill bytes", ">LDS bytes", ">waves a SIMD"});
  for (const KernelResources& kernel : kernels) {
    Strings cells{readable_name(kernel.symbol)};
    for (const int value : {kernel.registers, kernel.scalar_registers, kernel.stack_bytes, kernel.spill_stores,
                            kernel.shared_bytes, kernel.waves})
      cells.push_back(std::to_string(value));
    table.add(cells, kernel.spill_stores > 0 ? Ink::yellow : Ink::plain);
  }
  return table.render(palette);
}

struct CounterColumn {
  std::string heading;
  std::map<std::string, double> values;  // by label
};

// A terminal has room for the three longest launches of each entry.
std::vector<CounterColumn> columns_of(const std::string& entry, const std::vector<Counter>& counters) {
  std::map<std::string, CounterColumn> launches;
  for (const Counter& counter : counters) {
    const std::string heading = (entry.empty() ? "" : entry + ": ") +
                                counter.kernel.substr(0, std::min<std::size_t>(counter.kernel.find('<'), 28));
    launches.try_emplace(counter.kernel, CounterColumn{heading}).first->second.values[counter.label] =
        counter.value;
  }
  std::vector<CounterColumn> columns;
  columns.reserve(launches.size());
  for (auto& [kernel, column] : launches) columns.push_back(std::move(column));
  std::ranges::stable_sort(columns, std::greater(), [](const CounterColumn& column) {
    return column.values.contains("time") ? column.values.at("time") : 0;
  });
  columns.resize(std::min<std::size_t>(columns.size(), 3));
  return columns;
}

std::string counters_table(const std::vector<Counter>& rows, const std::vector<CounterColumn>& columns) {
  Strings headings{"counter", "unit"};
  for (const CounterColumn& column : columns) headings.push_back(">" + column.heading);
  Table table(headings);
  for (const Counter& row : rows) {
    if (row.kernel != rows.front().kernel) break;
    Strings cells{row.label, row.unit};
    for (const CounterColumn& column : columns) {
      const auto value = column.values.find(row.label);
      cells.push_back(
          value == column.values.end() ? "-" : fmt::format("{:.{}f}", value->second, row.unit == "%" ? 1 : 0));
    }
    table.add(cells);
  }
  return table.render(Output::palette());
}

}  // namespace

std::string resources_table(const std::vector<KernelResources>& kernels, const Palette& palette) {
  if (kernels.at(0).architecture == "AMD") return amd_table(kernels, palette);
  Table table({"kernel", ">registers", ">stack", ">spill stores", ">spill loads", ">shared", ">bounds",
               ">occupancy", "limited by"});
  for (const KernelResources& kernel : kernels) {
    const Occupancy occupancy = occupancy_of(kernel);
    table.add({readable_name(kernel.symbol), std::to_string(kernel.registers), std::to_string(kernel.stack_bytes),
               std::to_string(kernel.spill_stores), std::to_string(kernel.spill_loads),
               std::to_string(kernel.shared_bytes), bounds_text(kernel),
               fmt::format("{:.0f}%", 100 * occupancy.share), occupancy.share < 1 ? occupancy.limit : ""},
              kernel.spill_stores > 0 ? Ink::yellow : Ink::plain);
  }
  return table.render(palette) +
         palette.paint(Ink::dim, fmt::format("  For {}, in bytes. Occupancy is at the bound's block size, or else "
                                             "at 256, with no dynamic shared memory.",
                                             kernels.at(0).architecture)) +
         "\n";
}

Document resources_document(const std::vector<KernelResources>& kernels) {
  Document list = Document::array();
  for (const KernelResources& kernel : kernels) {
    const Occupancy occupancy = occupancy_of(kernel);
    list.push_back({{"kernel", readable_name(kernel.symbol)},
                    {"registers", kernel.registers},
                    {"stack_bytes", kernel.stack_bytes},
                    {"spill_store_bytes", kernel.spill_stores},
                    {"spill_load_bytes", kernel.spill_loads},
                    {"shared_bytes", kernel.shared_bytes},
                    {"bound_threads", kernel.bound_threads},
                    {"bound_blocks", kernel.bound_blocks},
                    {"occupancy", occupancy.share},
                    {"limited_by", occupancy.limit}});
    if (kernel.waves > 0)
      list.back().update({{"scalar_registers", kernel.scalar_registers}, {"waves_per_simd", kernel.waves}});
  }
  return list;
}

void CounterOptions::declare(Flags& flags) {
  flags.toggle("--counters", wanted,
               "Read hardware counters with ncu, rocprof or perf_event, and write them as CSV files to --out");
  flags.text({"--out", "DIR", "The folder for the counters; by default counters"}, out);
}

void CounterOptions::add(const std::vector<CountedEntry>& entries, OneFile& one, std::string& text,
                         Document& document) const {
  const Job& job = entries.at(0).job;
  const fs::path folder =
      fs::path(out) / job.variant / path_component(replace_all(job.ranked.at(0).label(), " ", "_"));
  std::vector<Counter> counters;
  std::vector<CounterColumn> columns;
  try {
    for (const CountedEntry& entry : entries) {
      one.console.progress(0, "reading counters");
      counters = read_counters(entry.job, one.device());
      write_counters(folder / entry.name, counters);
      std::ranges::move(columns_of(entry.name, counters), std::back_inserter(columns));
      for (const Counter& counter : counters)
        document["counters"].push_back({{"entry", entry.name},
                                        {"kernel", counter.kernel},
                                        {"counter", counter.label},
                                        {"metric", counter.metric},
                                        {"unit", counter.unit},
                                        {"value", counter.value}});
    }
  } catch (const Unavailable& cause) {
    document["no_counters"] = printable(cause.what());
    return one.console.warn(std::string("no counters: ") + cause.what());
  }
  text +=
      fmt::format("\n  counters at {}\n{}", printable(job.ranked[0].label()), counters_table(counters, columns));
  one.console.note("counters: " + folder.string());
}

}  // namespace opjudge::cli
