// run --sanitize: the sanitizers of each back end, and what their reports say.
#pragma once

#include "harness/batch/judge.hpp"

namespace opjudge {

struct Sanitizer {
  std::string name;
  Wrapping wrapping;  // with no log yet
};

// Throws Unavailable if they are not installed.
std::vector<Sanitizer> sanitizers_for(const Toolchain& toolchain);

// The first fault in a report, as "file:line: what"; empty if there is none.
std::string first_fault(const std::string& report, const Sources& sources);

// One of the toolkit's programs: on the PATH, or beside its compiler. Empty if it is absent.
fs::path find_tool(const std::string& name, const Toolchain& toolchain);

}  // namespace opjudge
