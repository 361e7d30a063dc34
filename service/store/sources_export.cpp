// The files that stand, for a plagiarism checker.
#include "service/store/sources_export.hpp"

#include "harness/results/contest_folder.hpp"
#include "harness/results/kept_files.hpp"
#include "harness/results/results.hpp"
#include "scoring/record/grading.hpp"
#include "scoring/record/standing.hpp"

namespace opjudge::service {

std::size_t export_sources(const fs::path& results, const fs::path& out) {
  const std::optional<LoadedContest> loaded = todays_contest_if_readable(results, {});
  const StoredRules rules =
      loaded ? loaded->contest.stored_rules() : read_stored_rules(results).value_or(StoredRules{});
  Grader grader(rules, final_folder(results));
  std::map<EntryKey, std::map<std::string, SubmissionRecord>> standing;  // and by device
  RecordReader(results).for_each_history([&](const StoredHistory& history) {
    if (history.team == reference_team) return;
    if (rules.is_assignment(history.operator_name)) grader.add(history);
    for (const std::string& device : history.devices()) {
      if (const JudgingSummary* judging = standing_judging(history, device, rules))
        standing[history.key()][device] = judging->submission;
    }
  });
  std::set<EntryKey> written;
  for (const auto& [entry, by_device] : standing) {
    for (const auto& [device, stands] : by_device) {
      const SubmissionRecord version = grader.grade(entry, device).earned_by.value_or(stands);
      if (!version.refusal.empty()) continue;
      const Submission submission = kept_submission(results, version, mebibytes(1024));
      for (const auto& [path, text] : files_to_keep(submission.sources)) {
        const fs::path file = out / entry.operator_name / path_component(entry.team) / path;
        fs::create_directories(file.parent_path());
        write_atomically(file, text);
        written.insert(entry);
      }
    }
  }
  return written.size();
}

}  // namespace opjudge::service
