// Reads lists of cases, in which every list of values multiplies out.
#pragma once

#include <cstddef>
#include <vector>

#include "harness/tasks/operator.hpp"

namespace opjudge {

inline constexpr std::size_t most_cases = 2000;  // of one operator

struct ListedCase {
  Case subject;
  Strings backends;  // empty for all
  Strings variants;  // empty for all

  friend bool operator==(const ListedCase&, const ListedCase&) = default;
};

struct DataFile {
  fs::path path;
  std::string digest;  // of its values
};
using DataFiles = std::map<std::string, DataFile>;  // by the dataset's name, "npy:" and the file as it was written

// Where a contest's data files are found, and where they are listed.
struct DataFileSink {
  Catalogue& catalogue;
  DataFiles& files;
};

// A count that an int holds, and not 0.
std::int64_t read_size_bound(const YamlNode& node);

// `dataset: {npy: FILE}` is allowed only with `data_files`, to which the file is added.
// A row that names no dataset gets each of `default_datasets`, and one that omits a choice gets every choice.
std::vector<ListedCase> read_cases(const YamlNode& rows, const Operator& op, const Strings& default_datasets,
                                   const DataFileSink* data_files = nullptr);

// Those that apply, in order and each once.
std::vector<Case> cases_for(const std::vector<ListedCase>& cases, const std::string& backend,
                            const std::string& variant);

}  // namespace opjudge
