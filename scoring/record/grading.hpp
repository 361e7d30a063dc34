// Grades. Unlike points on a board, they follow from a team's own judgings, and no later arrival moves them.
#pragma once

#include <map>

#include "scoring/record/record_reader.hpp"
#include "scoring/record/stored_rules.hpp"

namespace opjudge {

// Before any penalty; 0 unless it is accepted.
double grade_of(const JudgingSummary& judging, const StoredRules& rules);

// A span of time in which a person was in a team. Each timestamp is empty where it has no such end.
struct Period {
  std::string from;
  std::string until;

  bool has(const std::string& time) const { return time >= from && (until.empty() || time < until); }
};

struct Grade {
  double value = 0;
  std::string note;                           // why it is not what the entry's speed earns; may be empty
  std::optional<SubmissionRecord> earned_by;  // the version that earns most, whatever became of it in the final
};

// Equal code gets an equal grade, because the first sound measurement of it holds for all who send it.
class Grader {
 public:
  // `final_results` is the folder of the contest's final, which need not exist.
  Grader(const StoredRules& rules, const fs::path& final_results);

  // Every history must be added before any of its operator is graded. One may be added again.
  void add(const TeamHistory& history);

  // Of the versions that arrived in that period. A team that sent nothing has a history with only the two names.
  Grade grade(const TeamHistory& history, const std::string& device, const Period& period = {}) const;

 private:
  struct Measurement {
    std::string judged_at;
    bool drifted = false;
    double grade = 0;
  };

  Grade best_version(const TeamHistory& history, const std::string& device, const Period& period) const;
  std::optional<Verdict> failure_in_final(const SubmissionRecord& version, const std::string& device) const;

  const StoredRules& rules_;
  RecordReader final_;
  // By code and conditions, then by the judging's seed and time.
  std::map<std::string, std::map<std::string, Measurement>> measurements_;
};

}  // namespace opjudge
