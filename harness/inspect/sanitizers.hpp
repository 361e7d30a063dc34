// The sanitizers of each back end, and what their reports say.
#pragma once

#include "harness/judge/judge.hpp"
#include "harness/judge/local_device.hpp"

namespace opjudge {

struct SanitizedRun {
  Entry entry;
  std::string fault;   // as in "file:line: what (sanitizer)"; empty if none was found
  std::string report;  // of the sanitizer that found something; empty if none did
};

// Judges the rules' ranked cases, untimed, under each of the back end's sanitizers until one finds a fault. A
// finding explains whatever else went wrong, and is a fault even where the answer was right. Throws Unavailable if
// they are not installed, or cannot look at that submission.
SanitizedRun judge_sanitized(Submission submission, Rules rules, LocalDevice& device, Observer& observer);

// The first fault in a report, as "file:line: what"; empty if there is none.
std::string first_fault(const std::string& report, const Sources& sources);

}  // namespace opjudge
