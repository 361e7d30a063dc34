// The default implementation's times for a contestant's own runs.
#pragma once

#include "harness/batch/judge.hpp"

namespace opjudge {

// Measured at most once a day for each device and set of cases, since the default can take far longer than the
// entry. Leaderboards never use these.
Entry recent_reference(Judge& judge, const Event& event, const Contest& contest, const JudgeSettings& settings,
                       const ProgressListener& listener);

}  // namespace opjudge
