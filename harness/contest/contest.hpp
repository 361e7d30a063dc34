// A contest: which operators are judged, on which cases and by which rules.
#pragma once

#include <string>
#include <vector>

#include "harness/contest/cases.hpp"
#include "harness/contest/limits.hpp"
#include "scoring/charter.hpp"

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
  bool keep_best = false;
  std::map<std::string, Strings> authors;           // who may write a team's folder; all names in lower case
  std::map<std::string, std::string> disqualified;  // the reason, by team
  std::string suite;                                // empty where the file's own cases are ranked
  fs::path file;                                    // empty for a suite
  std::string text;                                 // the file's bytes

  const Event* find(std::string_view operator_name) const;
  RankingRules ranking_rules() const;
  Charter charter() const { return {name, suite, keep_best, ranking_rules()}; }
  Strings forbidden_to(const std::string& team, const Event& event) const;  // nothing, to a guest
};

// Every operator of the catalogue, with a suite's cases.
Contest suite_contest(const Catalogue& catalogue, const std::string& suite);

// A `suite` that is not empty replaces the file's ranked cases. A `copy` is read in the file's place.
Contest load_contest(Catalogue& catalogue, const fs::path& file, const std::string& suite,
                     const fs::path& copy = {});

// Entries share a board only if this is equal: it covers the cases, the tolerances and the method.
std::string rules_hash(const Event& event, const std::string& backend, const std::string& method);

std::string parse_architecture(std::string_view text);
Bytes parse_memory_limit(std::string_view text);

}  // namespace opjudge
