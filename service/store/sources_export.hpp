// The files that stand, for a plagiarism checker.
#pragma once

#include "base/files.hpp"

namespace opjudge::service {

// Writes OPERATOR/TEAM/ under `out` for each entry that has a verdict, and returns how many those are. Of an
// assignment it is the version that earns the grade.
std::size_t export_sources(const fs::path& results, const fs::path& out);

}  // namespace opjudge::service
