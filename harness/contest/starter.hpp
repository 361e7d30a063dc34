// The text that a contestant starts from.
#pragma once

#include "harness/contest/contest.hpp"

namespace opjudge {

// The problem set's own, or else the operator's. There may be no such file.
fs::path starter_for(const Operator& op, const std::string& language, const Backend& backend);

// One of the operator's starters, with the statement above it as a comment.
std::string starter_text(const OperatorRules& rules, const fs::path& starter);

}  // namespace opjudge
