// Takes due judgings through a scheduler and into the record. The record is read again under a claim before each
// judging, since other processes may be working on it too.
#include "harness/queue/record_workload.hpp"

#include <fmt/format.h>

#include "harness/queue/challenge.hpp"
#include "harness/queue/due_on_device.hpp"
#include "harness/queue/scoring_run.hpp"
#include "harness/results/kept_files.hpp"
#include "harness/sandbox/process/layout.hpp"
#include "scoring/record/standing.hpp"

namespace opjudge {
namespace {

// A compiler that finds the disk full would be taken for the team's mistake.
void require_room_to_compile() {
  fs::create_directories(layout::work());
  if (fs::space(layout::work()).available < count_of(mebibytes(16)))
    throw Unavailable("the disk of " + layout::cache().string() + " is full");
}

std::shared_ptr<const Entry> standing_reference(const Record& record, const Operator& op,
                                                const std::string& model) {
  const TeamHistory history = record.history(std::string(reference_team), op.name);
  const JudgingSummary* standing = standing_judging(history, model, record.rules());
  return standing != nullptr ? std::make_shared<const Entry>(record.entry(*standing)) : nullptr;
}

// With --variant, the other variants keep their results. A submission that has none to keep is also judged in the
// variants that the team has had.
void keep_other_variants(const DueSubmission& due, const TeamHistory& history, const Record& record,
                         const RulesHashes& hashes, Assignment& assignment) {
  JudgeOptions& options = assignment.rules.options;
  if (due.earlier != nullptr && due.earlier->fingerprint == hashes.fingerprint(*due.submission)) {
    options.earlier = std::make_shared<const Judging>(record.judging(*due.earlier));
    return;
  }
  const JudgingSummary* standing = standing_judging(history, assignment.model, record.rules());
  if (standing == nullptr) return;
  for (const VariantSummary& variant : standing->variants) {
    if (!variant.left_out) options.only_variants.push_back(variant.variant);
  }
}

}  // namespace

RecordWorkload::RecordWorkload(std::vector<Device*> models, FolderPointer folder, const DriverSettings& settings,
                               WorkerEvents& events, Observer& observer)
    : models_(std::move(models)),
      settings_(settings),
      events_(events),
      observer_(observer),
      folder_(std::move(folder)) {}

void RecordWorkload::set_folder(FolderPointer folder) {
  const std::scoped_lock lock(mutex_);
  folder_ = std::move(folder);
}

FolderPointer RecordWorkload::folder() const {
  const std::scoped_lock lock(mutex_);
  return folder_;
}

Assignment RecordWorkload::assign(const DueJudging& due, Seconds estimate) {
  const std::scoped_lock lock(mutex_);
  const Contest& contest = folder_->contest();
  assigned_.emplace(next_tag_, Assigned{due});
  return {.submission = {.record = due.submission, .is_reference = due.is_reference()},
          .rules = {&contest, contest.find(due.submission.operator_name), settings_.options},
          .model = due.model,
          .estimate = estimate,
          .tag = next_tag_++,
          .is_urgent = due.is_new_upload || due.is_reference(),
          .is_repeat = due.why == Why::doubted,
          .owner = folder_->loaded()};
}

std::size_t RecordWorkload::under_way(bool only_new_uploads) const {
  const std::scoped_lock lock(mutex_);
  if (!only_new_uploads) return assigned_.size();
  return static_cast<std::size_t>(
      std::ranges::count_if(assigned_, [](const auto& one) { return one.second.due.is_new_upload; }));
}

Seconds RecordWorkload::measuring_time() const {
  const std::scoped_lock lock(mutex_);
  return measuring_time_;
}

DueJudging RecordWorkload::due_of(const Assignment& assignment) const {
  const std::scoped_lock lock(mutex_);
  return assigned_.at(assignment.tag).due;
}

const Device& RecordWorkload::device_of(const Assignment& assignment) const {
  return **std::ranges::find(models_, assignment.model, &Device::model);
}

void RecordWorkload::end(const Assignment& assignment, EndedTry::Outcome outcome, const std::exception_ptr& error) {
  std::unique_lock lock(mutex_);
  auto ended = assigned_.extract(assignment.tag);
  if (!ended) return;
  if (ended.mapped().measured_since != Clock::time_point{})
    measuring_time_ += Clock::now() - ended.mapped().measured_since;
  lock.unlock();
  events_.note_end({std::move(ended.mapped().due), outcome, error});
}

void RecordWorkload::prepare(Assignment& assignment) {
  require_room_to_compile();
  const DueJudging due = due_of(assignment);
  if (due.is_reference()) {
    assignment.submission = reference_submission(assignment.rules.op(), device_of(assignment));
    return;
  }
  assignment.submission = kept_submission(folder()->record_of(due.is_test).path(), due.submission,
                                          assignment.rules.contest->limits.source_size);
}

// Returns whether it is still due, and if so completes the assignment from the record.
bool RecordWorkload::confirm(const DueJudging& due, const ContestFolder& folder, Assignment& assignment) const {
  const Record& record = folder.record_of(due.is_test);
  const DeviceRequirements required(assignment.rules, device_of(assignment));
  TeamHistory history = record.history(due.submission.team, due.submission.operator_name);
  if (due.is_reference()) history = required.with_todays_reference(std::move(history));
  const std::vector<DueSubmission> all_due = required.due_in(history, due.is_test, record.rules());
  const auto still_due = std::ranges::find_if(
      all_due, [&](const DueSubmission& one) { return due.is_reference() || one.submission->id() == due.id; });
  if (still_due == all_due.end()) return false;

  assignment.submission.record = *still_due->submission;
  JudgeOptions& options = assignment.rules.options;
  if (!options.only_variants.empty())
    keep_other_variants(*still_due, history, record, required.hashes(), assignment);
  if (!due.is_reference())
    options.reference = standing_reference(folder.record(), assignment.rules.op(), due.model);
  return true;
}

Claim RecordWorkload::begin(Assignment& assignment, bool last_try) {
  const FolderPointer current = folder();
  const DueJudging due = due_of(assignment);
  // A team's ranked versions are held against each other, so they take turns. Its tests need not.
  Descriptor claim = current->record().claim(
      {"judging", due.model, due.submission.team, due.submission.operator_name, due.is_test ? due.id : ""},
      last_try);
  if (!claim) return {Claim::Kind::try_later};
  if (assignment.rules.contest != &current->contest() || !confirm(due, *current, assignment)) {
    end(assignment, EndedTry::Outcome::done);
    return {Claim::Kind::not_needed};
  }
  const std::scoped_lock lock(mutex_);
  assigned_.at(assignment.tag).measured_since = Clock::now();
  return {Claim::Kind::granted, std::move(claim)};
}

void RecordWorkload::note_progress(const Assignment& assignment, double fraction) {
  events_.note_progress(due_of(assignment), fraction);
}

void RecordWorkload::review(const Assignment& assignment, JudgeResult& result, Device& device, Observer& observer) {
  const DueJudging due = due_of(assignment);
  if (!due.is_test) challenge_kept_version(folder()->record(), assignment, result, device, observer);
  if (due.submission.wants_profile && settings_.profile)
    result.profile = settings_.profile(assignment.submission, assignment.rules, result, device);
}

// A failure of the judge's is recorded only at the last try, and not again when a service tries once more.
void RecordWorkload::finish(const Assignment& assignment, const JudgeResult& result) {
  const DueJudging due = due_of(assignment);
  const Entry& entry = result.entry;
  const bool has_failed = summarize(entry).has_judge_error();
  if (has_failed && settings_.earlier_tries + due.tries + 1 != most_tries) {
    observer_.warn(fmt::format("the judge failed on {}/{}, and will try again: {}", entry.team, entry.source.file,
                               entry.status.reason));
    return end(assignment, EndedTry::Outcome::judge_failed);
  }
  const FolderPointer current = folder();
  if (due.is_test) current->tests().add_unranked(result);
  const bool stands = due.is_test || current->record().add(result);
  observer_.finished(result);
  if (due.is_test && settings_.role != DriverRole::service)
    observer_.note("  that was a test, which is not ranked or counted");
  if (!stands && settings_.role != DriverRole::service) observer_.note("  its earlier entry stands");
  end(assignment,
      !has_failed && is_result(entry.status.verdict) ? EndedTry::Outcome::done : EndedTry::Outcome::judge_failed);
}

void RecordWorkload::fail(const Assignment& assignment, const std::exception_ptr& error) {
  try {
    std::rethrow_exception(error);
  } catch (const LostCopy& loss) {
    observer_.warn(std::string(loss.what()) + ", so that submission cannot be judged");
    end(assignment, EndedTry::Outcome::hopeless);
  } catch (const UnusableBackend&) {
    has_lost_a_device_ = true;
    end(assignment, EndedTry::Outcome::machine_failed, error);
  } catch (...) {
    end(assignment, EndedTry::Outcome::machine_failed, error);
  }
}

void RecordWorkload::note_drift(const Measured& measured) {
  const FolderPointer current = folder();
  const TeamHistory history = current->record().history(measured.entry.team, measured.entry.operator_name);
  const auto judging = std::find_if(
      history.judgings.rbegin(), history.judgings.rend(),
      [&](const JudgingSummary& one) { return one.device == measured.device && one.seed == measured.seed; });
  if (judging == history.judgings.rend()) return;  // it was a test
  current->record().note_drift(*judging, !measured.is_repeat);
  events_.note_change({measured.entry});
}

// A closed assignment is left alone, since it keeps its grades. What this run is not about stays due in the record.
void RecordWorkload::note_new_speed(const Device& device, const std::string& before) {
  const FolderPointer current = folder();
  const StoredRules& rules = current->rules();
  const std::string now = device.time().timestamp();
  const auto is_outdated = [&](const JudgingSummary& one) { return one.device == device.model(); };
  current->record().for_each_history([&](const StoredHistory& history) {
    const bool is_reference = history.team == reference_team;
    const bool is_closed = rules.times.window_of(history.team, history.operator_name).is_closed_at(now);
    if (!is_reference && is_closed && rules.is_assignment(history.operator_name)) return;
    for (const JudgingSummary* judging : judgings_to_ask_for(history, {.before = before}, is_outdated)) {
      current->record().ask_for_rejudging(*judging);
      if (is_reference || !settings_.histories || settings_.histories->contains({history.key()}))
        events_.note_change({history.key()});
    }
  });
}

}  // namespace opjudge
