// What the threads that answer requests and those that judge share.
#include "service/judging/service_state.hpp"

#include <fmt/format.h>

#include "base/file_lock.hpp"

namespace opjudge::service {
namespace {

constexpr int most_attempts = 3;

Descriptor lock_against_another_service(const fs::path& results) {
  Descriptor lock = lock_file(service_folder(results) / "serving.lock", false);
  // The children of one that was killed a moment ago may still have the lock.
  for (int tries = 0; !lock && tries < 20; ++tries) {
    system_time().sleep(Seconds{0.05});
    lock = lock_file(service_folder(results) / "serving.lock", false);
  }
  if (!lock) throw InputError(results.string() + " is being served by another opjudge");
  return lock;
}

std::string label_of(const StoredSubmission& submission) {
  const SubmissionRecord& record = submission.record;
  return fmt::format("{} {} of {}", record.id(), record.operator_name, record.team);
}

void finish(ServiceState& state, const StoredSubmission& submission, const Result& result, const Judging* judging) {
  ++state.record_changes;
  store_result(state.database, submission, result, judging);
  ++state.submissions_done;
  state.queue.remove(submission.number);
  state.log.note(label_of(submission) + ": " + name_of(result.ruling.verdict));
}

}  // namespace

ServiceState::ServiceState(const fs::path& results, ContestSource source)
    : folder(fs::absolute(results)),
      database(folder),
      sole_use(lock_against_another_service(results)),
      contest(folder, std::move(source), log) {
  for (const StoredSubmission& submission : find_submissions(database, {.only_unfinished = true}))
    enqueue(submission);
}

void ServiceState::enqueue(const StoredSubmission& submission) {
  const SubmissionRecord& record = submission.record;
  log.note(label_of(submission) + (submission.ranked ? ": queued" : ": queued as a test"));
  queue.add({submission.number, record.id(), record.team, record.backends});
}

void ServiceState::complete(const StoredSubmission& submission, const Judging& judging) {
  finish(*this, submission, Result::of(judging.entry), &judging);
}

void ServiceState::complete_unjudged(const StoredSubmission& submission, const Ruling& ruling) {
  finish(*this, submission, {.ruling = ruling}, nullptr);
}

bool ServiceState::is_last_attempt(const StoredSubmission& submission) {
  return queue.find(submission.number).value_or(QueuedSubmission{}).failures + 1 >= most_attempts;
}

// The cause may quote the organizer's files, so the team does not get it.
void ServiceState::note_failure(const StoredSubmission& submission, const std::string& cause) {
  log.warn(label_of(submission) + ": the judge failed: " + cause);
  if (!is_last_attempt(submission)) return queue.postpone(submission.number, true);
  try {
    complete_unjudged(submission, {Verdict::judge_error,
                                   "The judge failed three times, through no fault of this "
                                   "submission's. The organizer's log says why."});
  } catch (const std::exception& failure) {
    postpone(submission, failure.what());
  }
}

void ServiceState::postpone(const StoredSubmission& submission, const std::string& cause) {
  log.warn(label_of(submission) + " is queued again: " + cause);
  queue.postpone(submission.number, false);
}

const JudgingSummary* latest_judging(const TeamHistory& history, const SubmissionRecord& submission,
                                     const std::string& model) {
  const JudgingSummary* latest = nullptr;
  for (const JudgingSummary& judging : history.judgings) {
    if (is_judging_of(judging, submission) && (model.empty() || judging.device == model) &&
        (latest == nullptr || is_result(judging.ruling.verdict) || !is_result(latest->ruling.verdict)))
      latest = &judging;
  }
  return latest;
}

}  // namespace opjudge::service
