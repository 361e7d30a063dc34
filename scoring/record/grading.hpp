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

using PeriodsOfMembers = std::map<std::string, std::vector<Period>>;  // by the team's folded name

struct Grade {
  double value = 0;
  std::string note;                           // why it is not what the entry's speed earns; may be empty
  std::optional<SubmissionRecord> earned_by;  // the version that earns most, whatever became of it in the final
  bool fails_today = false;                   // that version, under rules that came after its assignment closed

  // No version is accepted, and no organizer has decided on it.
  bool is_unearned() const { return !earned_by && note.empty(); }
};

inline constexpr const char* note_of_skipped_file = "a file was skipped, since it could not be judged here";

// The verdict with which that team's code failed in a final on that model. `final_history` is of the final's
// record.
std::optional<Verdict> failure_in_final(const TeamHistory& final_history, const SubmissionRecord& version,
                                        const std::string& device);

// Equal code gets an equal grade, because the first sound measurement of it holds for all who send it.
class Grader {
 public:
  // `final_results` is the folder of the contest's final, which need not exist.
  Grader(StoredRules rules, const fs::path& final_results);

  // It keeps what it needs of the history. All must be added before any is graded, and one may be added again.
  void add(const TeamHistory& history);

  // Of the versions that arrived in that period. The team need not have sent anything.
  Grade grade(const EntryKey& entry, const std::string& device, const Period& period = {}) const;

 private:
  struct Measurement {
    std::string judged_at;
    bool drifted = false;
    double grade = 0;
    double speedup = 0;
  };
  using Measurements = std::map<std::string, Measurement>;  // of one code, by the judging's seed and time

  struct AcceptedVersion {
    SubmissionRecord submission;
    std::shared_ptr<const Measurements> measurements;
    double own_grade = 0;  // by its own latest judging, which its team sees
    bool fails_today = false;
  };
  struct Work {
    Strings arrivals;                                              // of all that the team has sent
    std::map<std::string, std::vector<AcceptedVersion>> accepted;  // by device, in order of arrival
  };

  std::vector<AcceptedVersion> accepted_versions(const TeamHistory& history, const std::string& device) const;
  static Grade best_of(const std::vector<AcceptedVersion>& versions, const Window& window, const Period& period);

  StoredRules rules_;
  RecordReader final_;
  std::map<std::string, std::shared_ptr<Measurements>> measurements_;  // by code and method
  std::map<EntryKey, Work> work_;
};

}  // namespace opjudge
