// An operator's plug-in and reference, as shared objects.
#pragma once

#include "harness/languages/cpp/toolchain.hpp"
#include "harness/languages/sources/sources.hpp"
#include "harness/tasks/operator.hpp"

namespace opjudge {

struct OperatorParts {
  fs::path plugin;
  std::optional<Launch> reference;  // empty where it is built as a submission is
};

// A built-in operator's were compiled with opjudge. An organizer's own are compiled now, through the cache, and a
// mistake in them throws InputError with its file and line.
OperatorParts prepare_operator(const Operator& op, const Toolchain& toolchain);

// These two need no compiling.
Sources reference_source(const Operator& op, const Toolchain& toolchain);
// Changes with the code that calls and checks a submission.
std::string checks_digest(const Operator& op);

}  // namespace opjudge
