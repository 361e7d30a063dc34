// Reads contest files, of which the suites are three. Each function throws InputError with the file and the line.
#pragma once

#include "harness/contest/contest.hpp"

namespace opjudge {

OperatorRules suite_rules(const Operator& op, const std::string& suite);

// The one problem or operator at that path, which the contest includes from now on.
const Operator& add_problem(const fs::path& path, Catalogue& catalogue, Contest& contest);

// Another benchmark's problem is judged in its first variant, unless a contest or these names say otherwise.
void choose_variants_of_problem(OperatorRules& rules, const Strings& named);

// Every operator of the catalogue, with a suite's cases.
Contest suite_contest(const Catalogue& catalogue, const std::string& suite);

// A `suite` that is not empty replaces the file's ranked cases. Unless the file extends another one, what it does
// not say is as in `base`, if that is given.
Contest load_contest(Catalogue& catalogue, const fs::path& file, const std::string& suite,
                     const Contest* base = nullptr);

// From the `files` of a contest that was read earlier.
Contest contest_from(Catalogue& catalogue, const std::vector<ContestFile>& files);

std::string parse_architecture(std::string_view text);
Bytes parse_memory_limit(std::string_view text);

}  // namespace opjudge
