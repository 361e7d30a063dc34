// Reads KernelBench's and GPU MODE's problems as operators, without running them.
#pragma once

#include "harness/tasks/operator.hpp"

namespace opjudge {

// From a KernelBench file, a GPU MODE folder or competition file, or a folder of such problems. Empty for a folder
// that has none. Throws InputError.
std::vector<Operator> read_problems(const fs::path& path, bool native);

// The same for a path that must hold exactly one. An organizer's own operator will do too.
Operator read_one_problem(const fs::path& path, bool native);

}  // namespace opjudge
