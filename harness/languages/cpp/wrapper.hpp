// The translation unit that puts an operator's adapter around a submission.
#pragma once

#include <fmt/format.h>

#include <map>
#include <string>

#include "harness/contest/operator.hpp"
#include "harness/languages/cpp/object_cache.hpp"
#include "harness/process/layout.hpp"

namespace opjudge {

// With no variants it exports nothing.
inline std::string wrapper_text(const Operator& op, const Strings& variants, const std::string& macros = "") {
  std::string text = fmt::format("#include \"operator/adapter.hpp\"\n{}#include \"{}\"\n", macros, staged_main);
  if (!variants.empty()) {
    text += fmt::format("OPJUDGE_EXPORT({}, opjudge::variants::{})\n", op.class_name,
                        join(variants, ", opjudge::variants::"));
  }
  return text;
}

// The folders of ours that such a unit sees.
inline std::map<std::string, fs::path> links_for(const Operator& op) {
  return {{"opjudge", layout::share()}, {"operator", op.folder}};
}

}  // namespace opjudge
