// One run of the driver for `score` or `rejudge`: what is asked to be judged again, the run, and its summary.
#pragma once

#include "harness/queue/workers.hpp"

namespace opjudge {

// Makes judgings due again although they are current.
struct RejudgingRequest {
  std::string before;  // a timestamp, or its start; empty for all
  bool reference_too = true;
};

// On each device that `is_wanted`, the last judging that the request covers, unless it has been asked for already.
std::vector<const JudgingSummary*> judgings_to_ask_for(const TeamHistory& history, const RejudgingRequest& request,
                                                       const std::function<bool(const JudgingSummary&)>& is_wanted);

struct RunSummary {
  std::vector<Verdict> verdicts;  // of the teams' entries, judged now or earlier
  std::size_t judged = 0;         // how many of those were judged now
  bool judge_failed = false;

  bool all_skipped() const;
};

// The settings must name the histories.
RunSummary judge_what_is_due(const FolderPointer& folder, const DriverSettings& settings,
                             const std::optional<RejudgingRequest>& request, Observer& observer);

struct RunPlan {
  std::vector<DueJudging> due;  // the first of each history on each model
  std::size_t unchanged = 0;
  Seconds estimate{0};
};

// What that would begin with on this machine, if the teams' histories were those. Nothing is written.
RunPlan plan_what_is_due(const FolderPointer& folder, const DriverSettings& settings,
                         const std::optional<RejudgingRequest>& request, std::vector<TeamHistory> histories,
                         Observer& observer);

}  // namespace opjudge
