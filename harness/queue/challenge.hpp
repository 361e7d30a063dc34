// Under `keep: best`, a version displaces the kept one only by beating it in alternation. Those rounds decide and
// nothing more: the time that stands is from the version's own judging, which has selected nothing.
#pragma once

#include "harness/queue/scheduler/scheduler.hpp"
#include "scoring/record/record.hpp"

namespace opjudge {

// Fills in the entry's `challenge`, if there is a kept version. If it fails in a round, that becomes its result.
void challenge_kept_version(const Record& record, const Assignment& assignment, JudgeResult& result, Device& device,
                            Observer& observer);

}  // namespace opjudge
