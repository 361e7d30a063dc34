// Judges the catalogue of test submissions, <verdict>/<what is wrong>/, where a folder's name is the verdict due.
// Beside a submission, reason.txt holds words that the reason must contain, and contest.yaml the rules that show
// it.
#pragma once

#include <vector>

#include "harness/batch/score_tree.hpp"

namespace opjudge {

struct SelfTestRow {
  std::string expected;  // a verdict's name
  std::string expected_words;
  Entry entry;

  bool passed() const {
    return name_of(entry.ruling.verdict) == expected && contains(entry.ruling.reason, expected_words);
  }
};

// `only` names the verdict's folder to judge; empty for all.
std::vector<SelfTestRow> self_test(Judge& judge, const std::string& only, Observer& observer);

}  // namespace opjudge
