// Compiles a submission behind its operator's adapter.
#pragma once

#include <map>
#include <string>

#include "harness/compile/resources.hpp"
#include "harness/compile/sources.hpp"
#include "harness/compile/toolchain.hpp"
#include "harness/contest/contest.hpp"

namespace opjudge {

struct CompiledVariant {
  Ruling ruling;
  fs::path object;
};

struct Compiled {
  Sources sources;
  std::string log;
  std::map<std::string, CompiledVariant> variants;  // every one of the event's
  std::vector<KernelResources> kernels;
  bool is_reference = false;
};

// What a contestant may add at the bench.
struct Extras {
  std::map<std::string, std::string> macros;
  bool sanitized = false;
};

Compiled compile_submission(const Sources& sources, const Event& event, const Toolchain& toolchain,
                            const Limits& limits, const Strings& forbidden, const Extras& extras = {});

// The unit that puts an operator's adapter around the staged main file. With no variants it exports nothing.
std::string wrapper_text(const Operator& op, const Strings& variants, const std::string& macros = "");

// The folders of ours that such a unit sees.
std::map<std::string, fs::path> links_for(const Operator& op);

// The same ruling, or the same object, for every variant.
Compiled alike_for_all(const Event& event, const Sources& sources, const CompiledVariant& variant);

}  // namespace opjudge
