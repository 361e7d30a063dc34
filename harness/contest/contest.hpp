// A contest: which operators are judged, on which cases and by which rules.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "harness/backends/backend.hpp"
#include "harness/contest/entry_rules.hpp"
#include "harness/contest/participation.hpp"
#include "harness/referee/protocol/limits.hpp"
#include "harness/tasks/cases.hpp"
#include "scoring/record/stored_rules.hpp"

namespace opjudge {

// One operator's part in a contest.
struct OperatorRules {
  const Operator* op = nullptr;
  double weight = 1;
  Strings variants;
  Strings datasets;  // the enabled ones
  std::vector<ListedCase> ranked;
  std::vector<ListedCase> unranked;
  std::map<std::string, double> tolerance;
  DataFiles data_files;
  EntryRules for_entries;
  Strings languages;                 // empty for the contest's
  std::vector<ListedCase> replaced;  // the contest's own ranked cases, where --suite or --case has put others there
  Strings stated_keys;               // that stand under the operator in a contest file; the rest is inherited
};

// A contest is read from one or more of these, each of which overrides the one before.
struct ContestFile {
  fs::path path;         // empty for a suite with all operators
  std::string text;      // the file's bytes
  std::string suite;     // if not empty, its cases replace the ranked ones
  std::string encoding;  // empty for Unicode; see RulesOrigin
};

struct Contest {
  std::string name;
  Strings backends = backend_names();
  Strings languages = language_names;
  std::string python;        // the interpreter; empty for the user's usual one
  std::string architecture;  // for compiling with no device at hand
  Points points = Points::floor;
  Strings guests;
  Limits limits;
  EntryRules for_entries;  // of the operators that it does not list, and the start for those that it does
  std::vector<OperatorRules> operators;
  Keep keep = Keep::latest;
  std::map<std::string, Strings> authors;  // who may write a team's folder; all names are folded
  std::vector<Disqualification> disqualified;
  Participation participation;
  GradingRules grading;
  std::string base_suite = "contest";  // has the cases of an operator that lists none
  std::vector<ContestFile> files{1};   // the last is the one that was named
  std::string copies_sha256;           // in a results folder; see RulesOrigin

  const fs::path& file() const { return files.back().path; }
  const std::string& suite() const { return files.back().suite; }  // empty where the file's own cases are ranked
  std::string digest() const;                                      // of the files; empty for a suite
  // Then a quick answer matters more than the last percent of precision.
  bool has_small_suite() const { return suite() == "smoke" || suite() == "quick"; }

  const OperatorRules* find(std::string_view operator_name) const;
  const Strings& languages_of(const OperatorRules& rules) const {
    return rules.languages.empty() ? languages : rules.languages;
  }
  Strings forbidden_to(const std::string& team, const OperatorRules& rules) const;  // nothing, to a guest
  std::string describe_own_limits() const;  // whatever --unconfined has made of them
  // What a judging's conditions are as far as the contest sets them, which needs no device.
  CurrentConditions conditions_of(const OperatorRules& rules) const;
  StoredRules stored_rules() const;
};

// The limits that can change a verdict, as text to be hashed.
std::string describe_limits(const Limits& limits);
// As an entry's provenance has them.
std::string call_time_text(const Limits& limits);
std::string memory_text(const Limits& limits);

// The largest case that the contest ranks on that back end, if it is larger than all that these rules rank.
std::optional<Case> larger_contest_case(const OperatorRules& rules, const std::string& backend);

// Entries share a board only if this is equal: it covers the cases, the tolerances and the method.
std::string rules_hash(const OperatorRules& rules, const std::string& backend, const std::string& method);
// The part of that which a contest file sets. It needs no device, and a new release does not change it.
std::string contest_rules_hash(const OperatorRules& rules, const std::string& backend);

}  // namespace opjudge
