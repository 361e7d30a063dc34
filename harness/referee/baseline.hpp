// Times a reference by itself, inside the referee.
#pragma once

#include "harness/referee/sweep.hpp"

namespace opjudge {

BaselineResult time_baseline(const BaselineJob& request, const DeviceContext& context);

}  // namespace opjudge
