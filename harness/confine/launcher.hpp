// opjudge's side of the program `confine`.
#pragma once

#include "harness/confine/policy.hpp"

namespace opjudge {

inline constexpr int launcher_failed = 125;  // the exit status for a failure of its own

// The arguments that run a program under a policy.
Strings confined_command(const Policy& policy, const Strings& arguments);

// The names of the layers that work on this machine, found by trying them.
const Strings& available_layers();

}  // namespace opjudge
