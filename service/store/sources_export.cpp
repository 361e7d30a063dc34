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
  const RecordReader record(results);
  Grader grader(rules, final_folder(results));
  record.for_each_history([&](const StoredHistory& history) { grader.add(history); });
  std::size_t entries = 0;
  record.for_each_history([&](const StoredHistory& history) {
    if (history.team == reference_team) return;
    grader.add(history);  // a service may have judged more meanwhile
    bool has_files = false;
    for (const std::string& device : history.devices()) {
      const JudgingSummary* judging = standing_judging(history, device, rules);
      if (judging == nullptr) continue;
      SubmissionRecord version = judging->submission;
      if (rules.is_assignment(history.operator_name))
        version = grader.grade(history, device).earned_by.value_or(version);
      if (!version.refusal.empty()) continue;
      const Submission submission = kept_submission(results, version, mebibytes(1024));
      for (const auto& [path, text] : files_to_keep(submission.sources)) {
        const fs::path file = out / history.operator_name / path_component(history.team) / path;
        fs::create_directories(file.parent_path());
        write_atomically(file, text);
        has_files = true;
      }
    }
    if (has_files) ++entries;
  });
  return entries;
}

}  // namespace opjudge::service
