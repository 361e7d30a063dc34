// The profile that a served contest's test may ask for.
#pragma once

#include "harness/judge/judge.hpp"

namespace opjudge::cli {

// As JSON, with the keys that `mode: profile` adds to the reply of `batch`.
std::string served_profile(const Submission& submission, const Rules& rules, const JudgeResult& judged,
                           Device& device);

}  // namespace opjudge::cli
