// What the routes say of submissions and of the contest.
#pragma once

#include "service/judging/service_state.hpp"
#include "service/store/teams.hpp"

namespace opjudge::service {

// A submission as it is now. A ranked one that was rejudged has its latest judging.
struct SubmissionView {
  StoredSubmission stored;
  std::optional<QueuedSubmission> queued;  // empty once it is done
  std::optional<Judging> judging;          // may be left out in a list

  const char* state() const { return stored.result ? "done" : queued && queued->running ? "running" : "queued"; }
};

// Of the caller's own team, unless that is an organizer.
std::vector<SubmissionView> view_submissions(ServiceState& state, const Team& caller, SubmissionFilter filter,
                                             bool with_judgings);

Document submission_document(const SubmissionView& view);
Document contest_document(ServiceState& state);
Document operators_document(const ContestVersion& version);

// By the file's name.
std::map<std::string, fs::path> starters_of(const Operator& op, const ContestVersion& version);

}  // namespace opjudge::service
