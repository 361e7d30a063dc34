// Judges the catalogue of test submissions, <verdict>/<what is wrong>/, where a folder's name is the verdict due.
// Beside a submission, reason.txt holds words that the reason must contain, and contest.yaml the rules that show
// it. One under unfair/ must end as a line of its outcomes.txt says: `VERDICT: words of the reason`, or `accepted`,
// and then with no time under the floor or under its least_us.txt.
// The .cu files serve HIP too, but for those beside a file named nvidia_only.
#pragma once

#include <vector>

#include "harness/judge/judge.hpp"

namespace opjudge {

inline constexpr std::string_view unfair_tree = "unfair";

struct SelfTestRow {
  std::string expected;  // a verdict's name, or `unfair`
  std::string expected_words;
  double least_us = 0;
  Strings outcomes;  // of an unfair submission
  Entry entry;

  bool passed() const;
};

// `only` names the verdict's folder to judge; empty for all.
std::vector<SelfTestRow> self_test(Device& device, const std::string& only, const std::string& python,
                                   Observer& observer);

}  // namespace opjudge
