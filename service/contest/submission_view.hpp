// An upload as it is now. All that it says follows from the record and today's rules, but for its place in the
// queue.
#pragma once

#include "service/contest/service.hpp"

namespace opjudge::service {

struct SubmissionView {
  SubmissionRecord submission;
  bool is_test = false;
  // Empty once it has a verdict under today's rules, or will get no other.
  std::optional<QueuePosition> queued;
  std::optional<JudgingSummary> result;     // its latest; it may have one and be queued
  std::optional<Judging> judging;           // the same in full, if that was asked for
  bool is_outdated = false;                 // the result is under earlier rules
  bool counts = true;                       // it is not deleted, and arrived within today's times
  bool stands = false;                      // it is the team's version on the board
  std::string waits_because;                // empty unless it is to be judged again, or cannot be judged for now
  std::optional<Verdict> failure_in_final;  // of its own code

  bool is_done() const { return !queued; }
};

// Of the caller's own team, unless that is an organizer.
std::vector<SubmissionView> view_submissions(Service& service, const Team& caller, UploadFilter filter,
                                             bool with_judgings);
// One that has just been taken. Nothing is read, so nothing can fail.
SubmissionView view_of_new(const Service& service, const Admission& admission);

FileContents files_of(Service& service, const SubmissionView& view);

}  // namespace opjudge::service
