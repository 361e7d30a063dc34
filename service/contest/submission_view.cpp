// An upload as it is now.
#include "service/contest/submission_view.hpp"

#include "harness/results/results.hpp"
#include "scoring/record/grading.hpp"
#include "scoring/record/paths.hpp"
#include "scoring/record/standing.hpp"

namespace opjudge::service {
namespace {

// One team's history of an operator, with what is due in it.
class HistoryView {
 public:
  HistoryView(const ContestFolder& folder, const RecordedRequirements& recorded, const UploadKey& key)
      : rules_(folder.rules()),
        recorded_(recorded),
        is_test_(key.is_test),
        history_(folder.record_of(is_test_).history(key.entry.team, key.entry.operator_name)),
        final_history_(RecordReader(final_folder(folder.path())).history(key.entry.team, key.entry.operator_name)),
        not_counting_(history_.uploads_not_counting(folder.rules().times)) {
    for (const SubmissionRecord& submission : history_.submissions)
      by_number_.emplace(submission.upload, &submission);
    for (DueOnDevice& due : is_test_ ? recorded.due_tests(history_) : recorded.due_submissions(history_))
      due_[due.submission].push_back(std::move(due));
  }

  // Empty if its file is damaged.
  std::optional<SubmissionView> view(const UploadKey& key, const DueQueue& queue) {
    const SubmissionRecord* submission = find(key);
    if (submission == nullptr) return std::nullopt;
    SubmissionView view{
        .submission = *submission, .is_test = is_test_, .counts = is_test_ || !not_counting_.contains(submission)};
    const std::vector<DueOnDevice>& due = due_[submission];
    const std::string backend = leading_backend(*submission, due);
    const JudgingSummary* result = latest_result(*submission, backend);
    if (result != nullptr) view.result = *result;
    view.stands = result != nullptr && stands(*result);
    if (result != nullptr && was_in_final(*submission))
      view.failure_in_final = failure_in_final(final_history_, *submission, result->device);
    const bool is_current = result != nullptr && recorded_.is_current(*result);
    view.is_outdated = result != nullptr && !is_current;
    if (result != nullptr && !due.empty()) view.waits_because = describe(due.front().why);
    if (result == nullptr && due.empty())
      view.waits_because = "the contest lacks its operator or its back end for now";

    const bool is_due = std::ranges::count(due, backend, &DueOnDevice::backend) > 0;
    const bool has_failed = is_current && result->has_judge_error();
    if (result != nullptr && (!is_due || (is_current && !has_failed))) return view;
    view.queued = queue.position_of(submission->team, key.id);
    if (!view.queued && !has_failed) view.queued = {.position = queue.position_of_next(submission->team, backend)};
    return view;
  }

 private:
  const SubmissionRecord* find(const UploadKey& key) const {
    for (auto [one, end] = by_number_.equal_range(key.number); one != end; ++one) {
      if (one->second->submitted_at == key.submitted_at) return one->second;
    }
    return nullptr;
  }

  bool was_in_final(const SubmissionRecord& submission) const {
    const auto has_its_code = [&](const SubmissionRecord& finalist) {
      return code_key(finalist.source) == code_key(submission.source);
    };
    return !is_test_ && std::ranges::any_of(final_history_.submissions, has_its_code);
  }

  bool stands(const JudgingSummary& result) {
    if (is_test_) return false;
    const auto [known, is_new] = standing_by_device_.try_emplace(result.device);
    if (is_new) known->second = standing_judging(history_, result.device, rules_);
    return known->second != nullptr && known->second->submission.submitted_at == result.submission.submitted_at;
  }

  // Its team is told the verdict of the first back end that it fits and that has a device.
  std::string leading_backend(const SubmissionRecord& submission, const std::vector<DueOnDevice>& due) const {
    const std::vector<const JudgingSummary*> judgings = history_.judgings_of(submission);
    for (const std::string& backend : submission.backends) {
      const auto is_judged_there = [&](const JudgingSummary* one) {
        return one->had_device && one->backend() == backend;
      };
      const auto is_due_there = [&](const DueOnDevice& one) {
        return !one.model.empty() && one.backend == backend;
      };
      if (std::ranges::any_of(judgings, is_judged_there) || std::ranges::any_of(due, is_due_there)) return backend;
    }
    if (!due.empty()) return due.front().backend;
    return judgings.empty() ? submission.backends.front() : judgings.back()->backend();
  }

  // One under today's rules before all others, and then a result before a failure of the judge's.
  const JudgingSummary* latest_result(const SubmissionRecord& submission, const std::string& backend) const {
    const auto priority = [&](const JudgingSummary& one) {
      return std::tuple(one.had_device, recorded_.is_current(one), is_result(one.status.verdict));
    };
    const JudgingSummary* latest = nullptr;
    for (const JudgingSummary* one : history_.judgings_of(submission)) {
      if (one->backend() == backend && (latest == nullptr || priority(*one) >= priority(*latest))) latest = one;
    }
    return latest;
  }

  const StoredRules& rules_;
  const RecordedRequirements& recorded_;
  const bool is_test_;
  const TeamHistory history_;
  const TeamHistory final_history_;
  const std::set<const SubmissionRecord*> not_counting_;
  std::multimap<std::size_t, const SubmissionRecord*> by_number_;
  std::map<const SubmissionRecord*, std::vector<DueOnDevice>> due_;
  std::map<std::string, const JudgingSummary*> standing_by_device_;
};

}  // namespace

std::vector<SubmissionView> view_submissions(Service& service, const Team& caller, UploadFilter filter,
                                             bool with_judgings) {
  if (!caller.is_organizer) filter.team = caller.name;
  const FolderPointer folder = service.folder();
  const RecordedRequirements recorded(folder->record(), folder->rules());
  std::map<HistoryKey, HistoryView> histories;
  std::vector<SubmissionView> views;
  for (const UploadKey& key : service.uploads().find(filter)) {
    HistoryView& history = histories.try_emplace({key.entry, key.is_test}, *folder, recorded, key).first->second;
    std::optional<SubmissionView> view = history.view(key, service.driver().queue());
    if (!view) continue;
    if (with_judgings && view->is_done())
      view->judging = folder->record_of(key.is_test).judging(view->result.value());
    views.push_back(std::move(*view));
  }
  return views;
}

SubmissionView view_of_new(const Service& service, const Admission& admission) {
  const SubmissionRecord& submission = admission.submission;
  const DueQueue& queue = service.driver().queue();
  const std::vector<DeviceReport> devices = service.driver().devices();
  const auto usable = std::ranges::find_if(submission.backends, [&](const std::string& backend) {
    return std::ranges::any_of(
        devices, [&](const DeviceReport& one) { return one.backend == backend && one.obstacle.empty(); });
  });
  const std::string& backend = usable != submission.backends.end() ? *usable : submission.backends.front();
  std::optional<QueuePosition> queued = queue.position_of(submission.team, submission.id());
  if (!queued) queued = {.position = queue.position_of_next(submission.team, backend)};
  return {submission, admission.is_test, queued};
}

// Two submissions with the same text share a folder, whatever their main files are called.
FileContents files_of(Service& service, const SubmissionView& view) {
  const fs::path main =
      service.folder()->record_of(view.is_test).path() / record_path::main_source(view.submission.source);
  FileContents files = gather_sources({main}, mebibytes(1024)).headers;
  files[main.filename()] = read_file(main);
  return files;
}

}  // namespace opjudge::service
