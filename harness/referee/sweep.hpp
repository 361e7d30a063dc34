// Judges one variant of one entry over all of its cases.
#pragma once

#include <functional>
#include <optional>

#include "harness/referee/floor.hpp"
#include "harness/referee/protocol.hpp"

namespace opjudge {

// What a referee keeps from one job to the next.
struct Station {
  DeviceFacts facts;
  CacheEvictor evictor;
  std::optional<Floor> floor;  // measured when first needed, which is when no compiler is running
};

// The submission's faults are in the outcome. An exception is the judge's.
Outcome sweep(const Job& job, Station& station, const std::function<void(const Progress&)>& tell);

}  // namespace opjudge
