// Measures several submissions in alternation, each time in a new runner, until they part or are known to tie.
#pragma once

#include "harness/judge/judge.hpp"
#include "scoring/ranking/ties.hpp"

namespace opjudge {

struct RoundsOfSubmission {
  std::vector<Entry> entries;      // one for each round in which it was accepted
  std::optional<Judging> failure;  // that ended its rounds, which may be the judge's
  MeasuredScore score;             // in proportion to its points
};

// Only the ranked cases are called, and every call is checked. The result is in the order of the submissions. It is
// empty if `gives_way`, which is asked before each judging, has said so.
std::vector<RoundsOfSubmission> measure_in_rounds(std::vector<Submission> field, Rules rules, Device& device,
                                                  Observer& observer, const std::function<bool()>& gives_way = {});

// Whether times of the same cases are so near that two runs of one file might have given them.
bool are_close(const std::vector<double>& faster_us, const std::vector<double>& slower_us, const Backend& backend);

}  // namespace opjudge
