// The MACA contest's performance file. opjudge writes its own copies through this class too.
#pragma once

#include <fstream>
#include <iostream>
#include <map>
#include <string>
#include <vector>

class YAMLPerformanceReporter {
 public:
  using Row = std::map<std::string, std::string>;

  static Row createEntry() { return {}; }

  static void generateReduceSumYAML(const std::vector<Row>& rows,
                                    const std::string& file = "reduce_sum_performance.yaml") {
    save(file, text("ReduceSum", rows));
  }
  static void generateSortPairYAML(const std::vector<Row>& rows,
                                   const std::string& file = "sort_pair_performance.yaml") {
    save(file, text("SortPair", rows));
  }
  static void generateTopkPairYAML(const std::vector<Row>& rows,
                                   const std::string& file = "topk_pair_performance.yaml") {
    save(file, text("TopkPair", rows));
  }

  static std::string text(const std::string& algorithm, const std::vector<Row>& rows) {
    const bool is_sum = algorithm == "ReduceSum";
    std::string out = "algorithm: \"" + algorithm + "\"\ndata_types:\n";
    out += is_sum ? "  input: \"float\"\n  output: \"float\"\n"
                  : "  key_type: \"float\"\n  value_type: \"uint32_t\"\n";
    out += "formulas:\n  throughput: \"elements / time(s) / 1e9 (G/s)\"\n";
    out += rows.empty() ? "performance_data: []\n" : "performance_data:\n";
    for (const Row& row : rows) {
      out += "  - data_size: " + field(row, "data_size") + "\n";
      if (algorithm == "TopkPair") out += "    k_value: " + field(row, "k_value") + "\n";
      if (is_sum) {
        out += timing(row, "", "    ") + "    data_type: \"" + field(row, "data_type", "float") + "\"\n";
        continue;
      }
      out +=
          "    ascending:\n" + timing(row, "asc_", "      ") + "    descending:\n" + timing(row, "desc_", "      ");
      out += "    key_type: \"" + field(row, "key_type", "float") + "\"\n";
      out += "    value_type: \"" + field(row, "value_type", "uint32_t") + "\"\n";
    }
    return out;
  }

 private:
  static std::string field(const Row& row, const std::string& key, const char* otherwise = "null") {
    const auto found = row.find(key);
    return found == row.end() ? otherwise : found->second;
  }

  static std::string timing(const Row& row, const std::string& prefix, const std::string& indent) {
    return indent + "time_ms: " + field(row, prefix + "time_ms") + "\n" + indent +
           "throughput_gps: " + field(row, prefix + "throughput_gps") + "\n";
  }

  static void save(const std::string& file, const std::string& content) {
    if (!(std::ofstream(file) << content << std::flush)) std::cerr << "cannot write " << file << "\n";
  }
};
