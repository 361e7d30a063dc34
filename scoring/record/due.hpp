// What must be judged next. It is a pure function of a history, today's rules and what a device requires.
#pragma once

#include <functional>

#include "scoring/record/history.hpp"
#include "scoring/record/stored_rules.hpp"

namespace opjudge {

// What a judging on one model of device must be like to be current. The hashes are an entry's keys.
struct Requirements {
  std::string backend;
  std::string device;
  std::string rules;
  std::string conditions;
  std::function<std::string(const SubmissionRecord&)> fingerprint;  // empty for any
  std::string seed;                                                 // empty for any
  Strings variants;                                                 // empty for all
};

enum class Why : unsigned char {
  first_submission,
  source_changed,
  rules_changed,
  conditions_changed,
  judge_failed,
  doubted,
  asked_for,
  another_seed,
  variant_left_out,
};
std::string describe(Why why);

struct DueSubmission {
  const SubmissionRecord* submission = nullptr;
  Why why = Why::first_submission;
  const JudgingSummary* earlier = nullptr;  // of the same source under the same conditions
  bool is_new_upload = false;               // its team waits for a first verdict
};

// Those whose judging could change what stands; with a timestamp, among those that had arrived by then. Under
// `keep: best` the best is first, and once one is accepted, those that it had beaten are no longer due. So judge
// the first, and ask again.
std::vector<DueSubmission> due_for_board(const TeamHistory& history, const Requirements& required,
                                         const StoredRules& rules, const std::string& until = "");

// All that is owed: to each upload a verdict, to the latest a current one, to the board, and to the frozen board.
// New uploads are first, in order of arrival.
std::vector<DueSubmission> due_submissions(const TeamHistory& history, const Requirements& required,
                                           const StoredRules& rules);

// The same for a team's tests, each of which is judged once, on any device.
std::vector<DueSubmission> due_tests(const TeamHistory& history, const std::string& backend);

}  // namespace opjudge
