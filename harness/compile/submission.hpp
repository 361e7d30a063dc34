// Compiles a submission behind its operator's adapter.
#pragma once

#include <map>
#include <string>

#include "harness/compile/toolchain.hpp"
#include "harness/contest/contest.hpp"

namespace opjudge {

struct CompiledVariant {
  Ruling ruling;
  fs::path object;
};

struct Compiled {
  std::string file;
  std::string sha256;
  std::string log;
  std::map<std::string, CompiledVariant> variants;  // every one of the event's
};

Compiled compile_submission(const fs::path& file, const Event& event, const Toolchain& toolchain,
                            const Limits& limits, const Strings& forbidden);

// The unit that puts an operator's adapter around the staged main file. With no variants it exports nothing.
std::string wrapper_text(const Operator& op, const Strings& variants);

// The same ruling, or the same object, for every variant.
Compiled alike_for_all(const Event& event, std::string file, const CompiledVariant& variant);

}  // namespace opjudge
