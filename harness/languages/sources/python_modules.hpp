// Reads a Python submission's text without running it.
#pragma once

#include <optional>

#include "harness/languages/sources/sources.hpp"

namespace opjudge {

// The file, the modules of its folder that it imports, and the files there that its strings name, such as CUDA
// sources. Throws InputError with a reason for the contestant.
Sources collect_modules(const fs::path& file, Bytes limit);

// The back ends that the constant BACKENDS names; empty if there is none. Throws InputError with the line if it is
// not a list of their names.
Strings declared_backends(const std::string& text, const std::string& file_name);

}  // namespace opjudge
