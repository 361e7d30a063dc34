// An operator's plug-in and default implementation, as shared objects.
#pragma once

#include "harness/compile/sources.hpp"
#include "harness/compile/toolchain.hpp"
#include "harness/contest/operator.hpp"

namespace opjudge {

struct OperatorParts {
  fs::path plugin;
  fs::path reference;
  Sources reference_source;
};

// A built-in operator's were compiled with opjudge. An organizer's own are compiled now, through the cache, and a
// mistake in them throws InputError with its file and line.
OperatorParts prepare_operator(const Operator& op, const Toolchain& toolchain);

// These two need no compiling. An operator may have no starter.
Sources default_source(const Operator& op, const Toolchain& toolchain);
fs::path starter_file(const Operator& op, const std::string& extension);

}  // namespace opjudge
