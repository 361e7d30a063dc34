// What the commands that judge a whole folder print about it.
#pragma once

#include "harness/queue/scoring_run.hpp"

namespace opjudge::cli {

// "judged 2 of 5 entries in 12 s: 4 accepted, 1 wrong_answer"
std::string summary_of(const RunSummary& result, Seconds spent);

}  // namespace opjudge::cli
