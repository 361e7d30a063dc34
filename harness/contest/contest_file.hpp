// Reads contest files, of which the suites are three. Each function throws InputError with the file and the line.
#pragma once

#include "harness/contest/contest.hpp"

namespace opjudge {

OperatorRules suite_rules(const Operator& op, const std::string& suite, const EntryRules& for_entries = {});

// For an operator that the contest does not list.
OperatorRules unlisted_rules(const Operator& op, const Contest& contest);

// The one problem or operator at that path, which the contest includes from now on.
const Operator& add_problem(const fs::path& path, Catalogue& catalogue, Contest& contest);

// Takes in the named variants that are judged only where they are asked for: an operator's optional ones, beside
// the contest's; and for another benchmark's problem any, in place of its first.
void take_in_variants(OperatorRules& rules, const Strings& named);

// Every operator of the catalogue, with a suite's cases.
Contest suite_contest(const Catalogue& catalogue, const std::string& suite);

// A `suite` that is not empty replaces the file's ranked cases. Unless the file extends another one, what it does
// not say is as in `base`, if that is given.
Contest load_contest(Catalogue& catalogue, const fs::path& file, const std::string& suite,
                     const Contest* base = nullptr);

// From the `files` of a contest that was read earlier.
Contest contest_from(Catalogue& catalogue, std::vector<ContestFile> files);

// Sets those that the map has.
void read_limits(const YamlNode& map, Limits& limits);

std::string parse_architecture(std::string_view text);
Bytes parse_memory_limit(std::string_view text);

}  // namespace opjudge
