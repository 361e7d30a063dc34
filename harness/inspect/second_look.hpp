// What a request may ask for beyond its verdict: a profile, and the sanitizers' findings.
#pragma once

#include "base/document.hpp"
#include "harness/intake/request.hpp"
#include "harness/judge/judge.hpp"

namespace opjudge {

// The keys that the reply gains. All of it runs confined, and is of bounded length. What cannot be had is left out,
// with the cause.
Document take_second_look(SecondLook wanted, const Submission& submission, const Rules& rules,
                          const JudgeResult& judged, Device& device);

}  // namespace opjudge
