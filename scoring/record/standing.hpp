// Which judging stands, and what must be judged next. Both are pure functions of a history and today's rules.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "scoring/record/history.hpp"
#include "scoring/record/stored_rules.hpp"

namespace opjudge {

// Null if the team has nothing on that device. Only judgings under the conditions that the team was last judged
// under are held against each other, and a failure of the judge's stands only where there is no result.
const JudgingSummary* standing_judging(const TeamHistory& history, const std::string& device,
                                       const StoredRules& rules);

// In proportion to the points that it would earn among `field`, which must have times for its variants.
double merit(const JudgingSummary& judging, const std::vector<const JudgingSummary*>& field, Points points);

// What a judging must be like to be current.
struct Demand {
  std::string backend;
  std::string device;
  std::string rules;
  std::string conditions;
  std::function<std::string(const SubmissionRecord&)> fingerprint;
  std::string stale_before;  // a timestamp, or its start; may be empty
  std::string seed;          // empty for any
  Strings variants;          // empty for all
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
  const SubmissionRecord* submission;
  Why why;
  const JudgingSummary* earlier;  // of the same source under the same conditions; may be null
};

// In the order in which to judge them. Under `keep: best` that is best first, and once one is accepted, those that
// it had beaten are no longer due. So judge the first, and ask again.
std::vector<DueSubmission> due_submissions(const TeamHistory& history, const Demand& demand,
                                           const StoredRules& rules);

}  // namespace opjudge
