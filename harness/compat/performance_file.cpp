// The MACA contest's own report, written from an entry.
#include "harness/compat/performance_file.hpp"

#include <fmt/format.h>

#include <tuple>

#include "harness/compat/maca/yaml_reporter.h"

namespace opjudge {
namespace {

using Row = std::map<std::string, std::string>;

// One row for each size and k, with both orders in it. The format knows no datasets, so the first one stands.
std::vector<Row> rows_of(const std::vector<CaseResult>& cases) {
  std::map<std::pair<std::int64_t, std::int64_t>, Row> rows;
  for (const CaseResult& result : cases) {
    std::int64_t k = 0;
    std::string prefix;
    for (const Parameter& parameter : result.subject.parameters) {
      if (parameter.name == "k") k = parameter.value;
      if (parameter.name == "order") prefix = parameter.word == "ascending" ? "asc_" : "desc_";
    }
    Row& row = rows[{result.subject.at("n").value, k}];
    row.insert({{"data_size", std::to_string(result.subject.at("n").value)},
                {"k_value", std::to_string(k)},
                {prefix + "time_ms", fmt::format("{:.6f}", result.time_us / 1000)},
                {prefix + "throughput_gps", fmt::format("{:.6f}", result.throughput)}});
  }
  std::vector<Row> list;
  list.reserve(rows.size());
  for (auto& [key, row] : rows) list.push_back(std::move(row));
  return list;
}

}  // namespace

void write_performance_file(const fs::path& results, const Entry& entry) {
  const std::map<std::string, std::string> algorithms{
      {"topk_pair", "TopkPair"}, {"sort_pair", "SortPair"}, {"reduce_sum", "ReduceSum"}};
  const auto algorithm = algorithms.find(entry.operator_name);
  if (algorithm == algorithms.end()) return;
  const fs::path path = results / "contest-format" / path_component(entry.device) / path_component(entry.team) /
                        (entry.operator_name + "_performance.yaml");
  if (entry.status.accepted()) {
    write_atomically(path, YAMLPerformanceReporter::text(algorithm->second, rows_of(entry.variants.at(0).cases)));
  } else {
    fs::remove(path);
  }
}

}  // namespace opjudge
