// Judges one variant of one entry over all of its cases.
#pragma once

#include <functional>

#include "harness/referee/device_context.hpp"
#include "harness/referee/protocol/protocol.hpp"

namespace opjudge {

// The submission's faults are in the outcome. An exception is the judge's.
Outcome sweep(const Job& job, DeviceContext& context, const std::function<void(const Progress&)>& tell);

}  // namespace opjudge
