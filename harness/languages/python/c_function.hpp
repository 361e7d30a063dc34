// A C++ file for another benchmark's problem, which defines the C function that the problem names.
#pragma once

#include "harness/languages/language.hpp"

namespace opjudge {

// It is compiled as any C++ file is, and then called from a runner in that interpreter.
const Language& c_function_language(const std::string& interpreter);

}  // namespace opjudge
