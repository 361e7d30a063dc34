// What the threads that answer requests and those that judge share.
#pragma once

#include <atomic>

#include "harness/judge/submission.hpp"
#include "service/judging/fair_queue.hpp"
#include "service/judging/live_contest.hpp"
#include "service/judging/log.hpp"
#include "service/store/submissions.hpp"

namespace opjudge::service {

struct ServiceState {
  // Queues what was unfinished. Throws InputError for a broken contest, or if the folder is being served.
  ServiceState(const fs::path& results, ContestSource source);

  void enqueue(const StoredSubmission& submission);
  // Its result is stored before it leaves the queue.
  void complete(const StoredSubmission& submission, const Judging& judging);
  void complete_unjudged(const StoredSubmission& submission, const Ruling& ruling);
  // The judge has failed on it. It is queued again, or after the last attempt gets `judge_error`.
  void note_failure(const StoredSubmission& submission, const std::string& cause);
  bool is_last_attempt(const StoredSubmission& submission);
  // The machine is at fault, so it is tried again for as long as that takes.
  void postpone(const StoredSubmission& submission, const std::string& cause);

  const fs::path folder;
  Log log;
  Database database;
  const Descriptor sole_use;
  LiveContest contest;
  FairQueue queue;

  std::atomic<std::uint64_t> record_changes = 0;  // by this process
  std::atomic<std::uint64_t> submissions_taken = 0, submissions_done = 0;
  std::atomic<double> measuring_seconds = 0;
};

// The latest of a submission, on that model of device unless it is empty. Null if there is none.
const JudgingSummary* latest_judging(const TeamHistory& history, const SubmissionRecord& submission,
                                     const std::string& model = "");

}  // namespace opjudge::service
