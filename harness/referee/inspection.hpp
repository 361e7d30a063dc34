// The referee's part in `compare`, `profile` and `probe`.
#pragma once

#include "harness/referee/sweep.hpp"

namespace opjudge {

AlternationResult time_in_alternation(const Alternation& alternation, DeviceContext& context,
                                      const std::function<void(const Progress&)>& tell);
ProfileResult profile_call(const ProfileJob& request, DeviceContext& context);
Probe probe_device(Probe probe, DeviceContext& context);

}  // namespace opjudge
