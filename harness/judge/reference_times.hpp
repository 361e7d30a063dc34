// The reference's times for a contestant's own runs.
#pragma once

#include "harness/judge/judge.hpp"

namespace opjudge {

// Adds them to an entry that has times. Sound ones are kept for a day, for each device and set of cases,
// since the reference can take far longer than the entry. Leaderboards never use these.
void add_recent_reference_times(Entry& entry, const Rules& rules, Device& device, Observer& observer);
}  // namespace opjudge
