// C++, with its dialects for GPUs.
#pragma once

#include "harness/languages/language.hpp"

namespace opjudge {

const Language& cpp_language();

}  // namespace opjudge
