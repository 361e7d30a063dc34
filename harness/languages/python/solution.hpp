// A solution as SOL-ExecBench and FlashInfer-Bench have them: a JSON file with sources and how to call them.
#pragma once

#include "harness/languages/language.hpp"

namespace opjudge {

// Among the `languages` of an operator that takes solutions.
inline constexpr std::string_view solutions_name = "json";

// Its sources run in that interpreter, whose PyTorch also builds those in C++.
const Language& solution_language(const std::string& interpreter = "");

// Whether it is a JSON file that holds something else, such as an editor's settings or an entry's tuning.
bool is_other_json(const fs::path& file);

// The name of the problem that it says it is for. Empty for any other file.
std::string definition_named_in(const fs::path& file);

// A clause on why a solution names no known problem. Empty for any other file, and if it has no `definition`.
std::string fault_of_definition(const fs::path& file);

// For a file that the user has named. Throws InputError with the key and the cause if it is a malformed solution.
void require_well_formed(const fs::path& file);

}  // namespace opjudge
