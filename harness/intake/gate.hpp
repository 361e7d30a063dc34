// Decides whether a pull request keeps to its author's folder.
#pragma once

#include "harness/contest/contest.hpp"

namespace opjudge {

struct Admission {
  Strings refusals;  // sentences; if there are any, nothing is judged
  Strings teams;     // whose folders were changed
};

// `changes` and `tree` are paths from the repository's root. With no author, any one team's folder may change.
Admission admit_changes(const Strings& changes, const fs::path& tree, const Contest& contest,
                        const std::string& author);

}  // namespace opjudge
