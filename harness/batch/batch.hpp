// What an organizer has asked to be judged.
#pragma once

#include <optional>

#include "harness/batch/judge.hpp"
#include "harness/contest/tree.hpp"

namespace opjudge {

struct Batch {
  const Contest& contest;
  const ResultsFolder& results;
  std::vector<Submission> submissions;
  Strings backends;
  std::optional<int> device;  // empty for all
  JudgeSettings settings;
  std::string stale_before;    // an entry judged before this timestamp is due, changed or not
  bool reference_too = false;  // and so is the reference
  Seconds recheck_interval{300};
};

}  // namespace opjudge
