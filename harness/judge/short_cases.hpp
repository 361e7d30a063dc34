// Times short cases in several runners. Each context on an NVIDIA GPU adds a delay of its own to every call, of up
// to half a microsecond, which no number of calls in that context averages out.
#pragma once

#include <functional>

#include "base/time_source.hpp"
#include "harness/referee/protocol/protocol.hpp"

namespace opjudge {

// `first` is the result of `job`. If at least a third of its cases took under `short_time`, `sweep` times those in
// more runners, and each gets the median of them all. A failure in any runner is the result.
VariantResult time_short_cases_again(VariantResult first, Job job, Microseconds short_time, const TimeSource& time,
                                     const std::function<VariantResult(const Job&)>& sweep);

}  // namespace opjudge
