// Takes each of the service's submissions through the scheduler and into the record. After drift the scheduler
// repeats assignments whose passage has ended.
#include "service/judging/service_workload.hpp"

#include "harness/organize/challenge.hpp"
#include "harness/organize/due_work.hpp"
#include "harness/organize/kept_files.hpp"
#include "scoring/record/paths.hpp"

namespace opjudge::service {
namespace {

// A test is for no back end, so that it takes no submission's place.
bool is_test(const Submission& submission) {
  return !submission.is_reference && submission.record.backends.empty();
}

}  // namespace

ServiceWorkload::ServiceWorkload(ServiceState& state, const std::vector<Device*>& devices) : state_(state) {
  for (const Device* device : devices) {
    if (std::ranges::count(models_, device->model(), &Device::model) == 0) models_.push_back(device);
  }
}

void ServiceWorkload::start(const StoredSubmission& stored, const ContestVersion& version,
                            AssignmentStream& stream) {
  const auto passage = std::make_shared<Passage>();
  passage->stored = stored;
  SubmissionRecord record = stored.record;
  record.backends = stored.ranked ? Strings{models_.front()->backend().name} : Strings{};
  const FileContents files = stored_files(state_.database, stored);
  if (stored.ranked) {
    version.record->submit_as_dated(record, files);
  } else {
    for (const auto& [path, text] : files)
      write_atomically(passage->folder.path() / record_path::sources(record.source.digest) / path, text);
  }
  passage->submission = kept_submission(stored.ranked ? state_.folder : passage->folder.path(), record,
                                        version.contest.limits.source_size);
  const std::size_t tag = next_tag_++;
  (std::scoped_lock(mutex_), passages_.emplace(tag, passage));
  try {
    stream.add({.submission = passage->submission,
                .rules = {&version.contest, version.contest.find(record.operator_name)},
                .model = models_.front()->model(),
                .tag = tag});
  } catch (...) {
    end_passage(tag);
    machine_failed_ = true;
    throw;
  }
}

std::size_t ServiceWorkload::running() const {
  const std::scoped_lock lock(mutex_);
  return passages_.size();
}

std::shared_ptr<ServiceWorkload::Passage> ServiceWorkload::passage_of(const Assignment& assignment) const {
  const std::scoped_lock lock(mutex_);
  const auto found = passages_.find(assignment.tag);
  return found != passages_.end() ? found->second : nullptr;
}

std::shared_ptr<ServiceWorkload::Passage> ServiceWorkload::end_passage(std::size_t tag) {
  const std::scoped_lock lock(mutex_);
  const auto ended = passages_.extract(tag);
  return ended ? ended.mapped() : nullptr;
}

const Record& ServiceWorkload::record_of(const Assignment& assignment) const {
  return *state_.contest.version_of(*assignment.rules.contest).record;
}

const Device& ServiceWorkload::device_of(const Assignment& assignment) const {
  return **std::ranges::find(models_, assignment.model, &Device::model);
}

std::optional<SubmissionRecord> ServiceWorkload::due_reference(const Assignment& assignment) const {
  const Record& record = record_of(assignment);
  const Device& device = device_of(assignment);
  const RulesHashes hashes(assignment.rules, device);
  const TeamHistory history = reference_history(record, assignment.rules.op(), device);
  const std::vector<DueSubmission> due =
      due_submissions(history, demand_on(device, hashes, std::string(reference_team)), record.rules());
  return due.empty() ? std::nullopt : std::optional(*due.front().submission);
}

Permit ServiceWorkload::begin(Assignment& assignment, bool last_try) {
  const std::shared_ptr<Passage> passage = passage_of(assignment);
  const Record& record = record_of(assignment);
  Submission& submission = assignment.submission;
  Permit permit;
  if (!is_test(submission)) {
    permit.lock = record.claim(assignment.model, submission.record.team, submission.record.operator_name, last_try);
    if (!permit.lock) return {Permit::Kind::try_later};
  }
  if (passage) passage->measured_since = Clock::now();
  if (submission.is_reference) {
    const std::optional<SubmissionRecord> due = due_reference(assignment);
    if (!due) return {Permit::Kind::not_needed};
    submission.record = *due;
    return permit;
  }

  const TeamHistory history = record.history(submission.record.team, submission.record.operator_name);
  const JudgingSummary* judged = latest_judging(history, submission.record, assignment.model);
  if (judged != nullptr && passage && !passage->result) passage->result = record.judging(*judged);
  if (passage ? judged != nullptr : judged == nullptr || !judged->doubted) return {Permit::Kind::not_needed};
  if (passage && passage->reference == Passage::Reference::unasked && submission.program->can_run() &&
      due_reference(assignment)) {
    passage->reference = Passage::Reference::awaited;
    return {Permit::Kind::not_needed};
  }
  assignment.rules.options.reference = standing_reference(record, assignment.rules.op(), assignment.model);
  return permit;
}

void ServiceWorkload::note_progress(const Assignment& assignment, double fraction) {
  if (const std::shared_ptr<Passage> passage = passage_of(assignment);
      passage && !assignment.submission.is_reference)
    state_.queue.set_progress(passage->stored.number, fraction);
}

void ServiceWorkload::review(const Assignment& assignment, JudgeResult& result, Device& device,
                             Observer& observer) {
  if (!is_test(assignment.submission))
    challenge_kept_version(record_of(assignment), assignment, result, device, observer);
}

std::string ServiceWorkload::finish(const Assignment& assignment, const JudgeResult& result) {
  const std::shared_ptr<Passage> passage = passage_of(assignment);
  if (passage) state_.measuring_seconds += Seconds(Clock::now() - passage->measured_since).count();
  if (passage && !assignment.submission.is_reference) {
    if (result.entry.ruling.verdict == Verdict::judge_error && !state_.is_last_attempt(passage->stored)) {
      passage->failure = "judge_error: " + result.entry.ruling.reason;
      return "";
    }
    if (!passage->result) passage->result = static_cast<const Judging&>(result);
  }
  if (!is_test(assignment.submission)) record_of(assignment).add(result);
  ++state_.record_changes;
  return "";
}

std::optional<Assignment> ServiceWorkload::follow_up(const Assignment& assignment) {
  const std::shared_ptr<Passage> passage = passage_of(assignment);
  if (!passage) return std::nullopt;
  Assignment next{.submission = passage->submission,
                  .rules = {assignment.rules.contest, assignment.rules.of_operator},
                  .model = assignment.model,
                  .tag = assignment.tag};
  if (assignment.submission.is_reference) return next;
  if (passage->reference == Passage::Reference::awaited) {
    passage->reference = Passage::Reference::tried;
    next.submission = reference_submission(assignment.rules.op(), device_of(assignment));
    return next;
  }
  if (passage->failure.empty() && passage->stored.ranked && ++passage->model < models_.size()) {
    passage->reference = Passage::Reference::unasked;
    next.model = models_[passage->model]->model();
    return next;
  }
  end_passage(assignment.tag);
  try {
    if (passage->failure.empty()) {
      state_.complete(passage->stored, passage->result.value());
    } else {
      state_.note_failure(passage->stored, passage->failure);
    }
  } catch (const std::exception& failure) {
    state_.postpone(passage->stored, failure.what());
  }
  return std::nullopt;
}

void ServiceWorkload::note_drift(const Assignment& assignment, const Entry& entry, bool again) {
  note_drift_of(entry, record_of(assignment), again);
  ++state_.record_changes;
}

// A lost device and a full disk pass, and are no reason to give a submission up.
void ServiceWorkload::fail(const Assignment& assignment, const std::exception_ptr& error) {
  const std::shared_ptr<Passage> passage = end_passage(assignment.tag);
  try {
    std::rethrow_exception(error);
  } catch (const std::exception& cause) {
    const bool will_pass = dynamic_cast<const UnusableBackend*>(&cause) != nullptr ||
                           dynamic_cast<const std::system_error*>(&cause) != nullptr;
    if (dynamic_cast<const InputError*>(&cause) == nullptr) machine_failed_ = true;
    if (passage)
      will_pass ? state_.postpone(passage->stored, cause.what())
                : state_.note_failure(passage->stored, cause.what());
  }
}

}  // namespace opjudge::service
