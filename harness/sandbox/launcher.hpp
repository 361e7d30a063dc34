// opjudge's side of the program `confine`.
#pragma once

#include "harness/sandbox/policy.hpp"
#include "harness/sandbox/process/layout.hpp"

namespace opjudge {

// At the lowest, a compiler gets almost no time on a busy machine. That is worth it only beside a measurement.
enum class Priority : unsigned char { usual, lowest };

inline constexpr int launcher_failed = 125;  // the exit status for a failure of its own

// The arguments that run a program under a policy.
Strings confined_command(const Policy& policy, const Strings& arguments, Priority priority = Priority::lowest,
                         const fs::path& launcher = layout::launcher());

// The names of the layers that work on this machine, found by trying them.
const Strings& available_layers();

}  // namespace opjudge
