// A contest: which operators are judged, on which cases and by which rules.
#pragma once

#include <string>
#include <vector>

#include "harness/contest/cases.hpp"
#include "harness/contest/limits.hpp"
#include "scoring/ranking.hpp"

namespace opjudge {

inline const Strings forbiddable_libraries{"cublas", "openblas", "thrust", "cub", "rocprim", "rocblas"};

// One operator's part in a contest.
struct Event {
  const Operator* op = nullptr;
  double weight = 1;
  Strings variants;
  Strings datasets;  // the enabled ones
  std::vector<ListedCase> ranked;
  std::vector<ListedCase> unranked;
  std::map<std::string, double> tolerance;
  DataFiles data_files;
  Strings forbidden;  // libraries
};

struct Contest {
  std::string name;
  Strings backends = backend_names;
  std::string architecture;  // for compiling with no device at hand
  Points points = Points::floor;
  Strings guests;
  Limits limits;
  std::vector<Event> events;

  const Event* find(std::string_view operator_name) const;
  RankingRules ranking_rules() const;
  Strings forbidden_to(const std::string& team, const Event& event) const;  // nothing, to a guest
};

// Every operator of the catalogue, with a suite's cases.
Contest suite_contest(const Catalogue& catalogue, const std::string& suite);

// A `suite` that is not empty replaces the file's ranked cases.
Contest load_contest(Catalogue& catalogue, const fs::path& file, const std::string& suite);

// Entries share a board only if this is equal: it covers the cases, the tolerances and the method.
std::string rules_hash(const Event& event, const std::string& backend, const std::string& method);

Bytes parse_memory_limit(std::string_view text);

}  // namespace opjudge
