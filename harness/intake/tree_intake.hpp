// Takes a tree's files into a record.
#pragma once

#include "harness/intake/tree.hpp"
#include "harness/results/contest_folder.hpp"

namespace opjudge {

// The I-th of N parts of a tree, counting from 1.
struct Shard {
  std::size_t number = 1;
  std::size_t count = 1;
};

// The tree's entries for those teams, operators and back ends. No teams means all. Throws InputError for a team
// that the tree lacks.
std::vector<TeamFiles> select_entries(const Tree& tree, const Strings& teams,
                                      const std::vector<const OperatorRules*>& operators,
                                      const std::vector<const Backend*>& backends);
std::vector<TeamFiles> select_shard(const std::vector<TeamFiles>& entries, const Shard& shard);

// A tree held against a record.
class TreeIntake {
 public:
  // A team keeps the spelling of its name that the record has.
  explicit TreeIntake(const ContestFolder& folder);

  // Files that have changed and fit one of the back ends are new submissions. Returns the entries' histories. With
  // `dry_run`, only those have them.
  std::vector<TeamHistory> submit(const std::vector<TeamFiles>& entries, const Strings& backends,
                                  bool dry_run) const;

  // The standing judgings whose files have left the tree. Uploads were never in it.
  std::vector<JudgingSummary> orphans(const Tree& tree) const;
  // Withdraws their submissions, and those that were never judged.
  void prune(const Tree& tree) const;

 private:
  std::string recorded_name(const std::string& team) const;
  std::vector<std::pair<const StoredHistory*, Strings>> gone_from(const Tree& tree) const;

  const ContestFolder& folder_;
  std::map<std::pair<std::string, std::string>, StoredHistory> histories_;  // by team and operator
  std::map<std::string, Strings> spellings_;                                // by folded name
};

}  // namespace opjudge
