// Python, with PyTorch's tensors as arguments.
#pragma once

#include "harness/languages/language.hpp"

namespace opjudge {

// With the interpreter that a contest or the user has named; empty for $OPJUDGE_PYTHON, or else python3.
const Language& python_language(const std::string& interpreter = "");

}  // namespace opjudge
