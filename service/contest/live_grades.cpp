// A team's grades as they are now.
#include "service/contest/live_grades.hpp"

#include <nlohmann/json.hpp>
#include <ranges>

#include "harness/results/results.hpp"
#include "scoring/record/standing.hpp"

namespace opjudge::service {
namespace {

// A GPU before the CPU, as for the verdict that the team is told.
std::string first_model(const TeamHistory& history) {
  for (const Backend& backend : std::views::reverse(all_backends())) {
    if (const Strings models = history.models_of(backend.name); !models.empty()) return models.front();
  }
  return "";
}

bool has_skipped_file(const TeamHistory& history, const StoredRules& rules) {
  return std::ranges::any_of(history.devices(), [&](const std::string& device) {
    const JudgingSummary* standing = standing_judging(history, device, rules);
    return standing != nullptr && standing->status.verdict == Verdict::skipped;
  });
}

}  // namespace

void LiveGrades::catch_up() {
  const FolderPointer folder = service_.folder();
  const Changes changes = changes_.take();
  if (folder == folder_ && grader_ && !changes.all) {
    for (const EntryKey& entry : changes.entries) {
      if (!entry.team.empty()) grader_->add(folder->record().history(entry.team, entry.operator_name));
    }
    return;
  }
  grader_.reset();
  folder_ = folder;
  Grader grader(folder->rules(), final_folder(folder->path()));
  folder->record().for_each_history([&](const StoredHistory& history) { grader.add(history); });
  grader_.emplace(std::move(grader));
}

Document LiveGrades::of(const std::string& team) {
  const std::scoped_lock lock(mutex_);
  catch_up();
  Document grades = Document::array();
  for (const RankedOperator& ranked : folder_->rules().ranking.operators) {
    const TeamHistory history = folder_->record().history(team, ranked.name);
    if (!history.submissions.empty())
      grader_->add(history);  // its last verdict may not be in the log of changes yet
    const Grade grade = grader_->grade(history.key(), first_model(history));
    if (history.submissions.empty() && grade.note.empty()) continue;
    Document& one =
        grades.emplace_back(Document{{"operator", ranked.name}, {"grade", grade.value}, {"note", grade.note}});
    if (grade.is_unearned() && has_skipped_file(history, folder_->rules()))
      one.update({{"grade", nullptr}, {"note", note_of_skipped_file}});
    if (const GradeScale* scale = folder_->rules().grading.scale_of(ranked.name)) one["out_of"] = scale->highest();
    if (grade.earned_by) one["submission"] = grade.earned_by->id();
  }
  return grades;
}

}  // namespace opjudge::service
