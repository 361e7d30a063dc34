// The files that stand, for a plagiarism checker.
#include "service/store/sources_export.hpp"

#include "harness/results/contest_folder.hpp"
#include "harness/results/kept_files.hpp"
#include "scoring/record/standing.hpp"

namespace opjudge::service {

std::size_t export_sources(const fs::path& results, const fs::path& out) {
  const std::optional<LoadedContest> loaded = todays_contest_if_readable(results, {});
  const StoredRules rules =
      loaded ? loaded->contest.stored_rules() : read_stored_rules(results).value_or(StoredRules{});
  std::size_t entries = 0;
  RecordReader(results).for_each_history([&](const StoredHistory& history) {
    if (history.team == reference_team) return;
    bool has_files = false;
    for (const std::string& device : history.devices()) {
      const JudgingSummary* judging = standing_judging(history, device, rules);
      if (judging == nullptr || !judging->submission.refusal.empty()) continue;
      const Submission submission = kept_submission(results, judging->submission, mebibytes(1024));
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
