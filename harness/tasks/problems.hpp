// Reads other benchmarks' problems as operators, without running them. Each format is a module of the Python
// package opjudge_tasks.
#pragma once

#include "harness/tasks/operator.hpp"

namespace opjudge {

// From a problem's file or folder, or from one that holds several. Empty for a folder that has none. Throws
// InputError, or Unavailable if there is no Python.
std::vector<Operator> read_problems(const fs::path& path, const ProblemOptions& options);

// The same for a path that must hold exactly one. An organizer's own operator will do too.
Operator read_one_problem(const fs::path& path, const ProblemOptions& options);

// The short suites take a few, unless the problem's benchmark has a score that needs them all.
std::vector<Case> ranked_cases_of(const Problem& problem, const std::string& suite);

// Empty if the problem has none of its own. It need not be right.
fs::path starter_of(const Problem& problem, const std::string& extension);

}  // namespace opjudge
