// The text that a contestant starts from.
#pragma once

#include "harness/contest/contest.hpp"

namespace opjudge {

// One of the operator's starters, with the statement above it as a comment.
std::string starter_text(const OperatorRules& rules, const fs::path& starter);

}  // namespace opjudge
