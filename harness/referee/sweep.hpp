// Judges one variant of one entry over all of its cases.
#pragma once

#include <functional>

#include "harness/referee/protocol.hpp"
#include "harness/referee/station.hpp"

namespace opjudge {

// The submission's faults are in the outcome. An exception is the judge's.
Outcome sweep(const Job& job, Station& station, const std::function<void(const Progress&)>& tell);

}  // namespace opjudge
