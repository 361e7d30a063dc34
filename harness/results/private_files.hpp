// Refuses a contest whose files lie where its entries could read them.
#pragma once

#include "harness/contest/contest.hpp"

namespace opjudge {

// Looking at the Python environment takes a tenth of a second, which a run with no Python entry can spare.
enum class PythonEntries : unsigned char { none, possible };

// Throws InputError, which names the cause, if one of the contest's files or of the paths is in a folder that
// confined entries may read.
void require_private(const Contest& contest, std::vector<fs::path> paths,
                     PythonEntries python = PythonEntries::possible);

}  // namespace opjudge
