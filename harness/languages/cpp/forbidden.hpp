// Finds out whether a compiled submission uses a library that the contest forbids.
#pragma once

#include "harness/languages/cpp/object_cache.hpp"

namespace opjudge {

// A sentence on the first use found, by the headers that the compiler read and the symbols that the object imports.
// Empty if there is none.
std::string forbidden_use(const Built& built, const Strings& forbidden);

}  // namespace opjudge
