// What is due as far as a results folder can tell with no device at hand: for `export`, the pages and Slurm. A
// device can tell more, such as a new compiler, but finds all of this due too.
#pragma once

#include <mutex>

#include "scoring/record/due.hpp"
#include "scoring/record/record_reader.hpp"

namespace opjudge {

// The devices that a folder is being judged on, which DIR/devices.yaml lists.
struct BackendInUse {
  std::string backend;
  Strings models;  // empty for whichever a cluster has
};

constexpr auto fields_of(const BackendInUse* /*record*/) {
  return std::tuple(Field{"backend", &BackendInUse::backend}, Field{"models", &BackendInUse::models});
}

std::vector<BackendInUse> read_backends_in_use(const fs::path& results);
// In place of what the folder had for that back end.
void write_backend_in_use(const fs::path& results, const BackendInUse& in_use);

struct DueOnDevice : DueSubmission {
  std::string backend;
  std::string model;  // empty if the folder knows of no device that the submission fits
};

// Any thread may use it. It reads the devices and the references' histories once, so it is for one look at the
// folder. The results point into the history that is given.
class RecordedRequirements {
 public:
  RecordedRequirements(const RecordReader& record, const StoredRules& rules);

  // Whether it was made under today's contest, and with the checks and the method that the reference last was.
  bool is_current(const JudgingSummary& judging) const;

  // As the functions of due.hpp, on all of the contest's back ends. Nothing is due for an operator that the
  // contest lacks.
  std::vector<DueOnDevice> due_for_board(const TeamHistory& history, const std::string& until = "") const;
  std::vector<DueOnDevice> due_submissions(const TeamHistory& history) const;
  std::vector<DueOnDevice> due_tests(const TeamHistory& history) const;

 private:
  using Question = std::function<std::vector<DueSubmission>(const Requirements&)>;

  std::vector<DueOnDevice> ask_on_all_backends(const TeamHistory& history, const Question& question) const;
  std::vector<DueOnDevice> ask_on(const std::string& backend, const TeamHistory& history,
                                  const Question& question) const;
  Strings models_in_use(const std::string& backend) const;
  Strings models_seen(const std::string& backend, const TeamHistory& history) const;
  Requirements requirements_on(const std::string& backend, const std::string& model,
                               const TeamHistory& history) const;
  const TeamHistory& reference_history(const std::string& operator_name) const;
  const JudgingSummary* current_reference(const std::string& operator_name, const std::string& model) const;

  const RecordReader& record_;
  const StoredRules& rules_;
  std::vector<BackendInUse> in_use_;
  mutable std::recursive_mutex mutex_;
  mutable std::map<std::string, TeamHistory> reference_histories_;                           // by operator
  mutable std::map<std::pair<std::string, std::string>, const JudgingSummary*> references_;  // and by model
};

}  // namespace opjudge
