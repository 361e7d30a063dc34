// The translation unit that puts an operator's adapter around a submission.
#include "harness/languages/cpp/wrapper.hpp"

#include <fmt/format.h>

#include "harness/sandbox/process/layout.hpp"

namespace opjudge {
namespace {

// What <opjudge/adapter.hpp> and <opjudge/call.hpp> declare in the namespace opjudge.
const Strings& adapter_names() {
  static const Strings names{"max_arguments", "max_call_buffers", "Call",  "Binding",  "BindFunction", "variants",
                             "implements",    "implements_any",   "Bound", "bind_one", "bind_named"};
  return names;
}

std::string undefining(const Strings& names) {
  std::string text;
  for (const std::string& name : names) text += fmt::format("#undef {}\n", name);
  return text;
}

}  // namespace

std::string wrapper_text(const Operator& op, const Strings& variants, const std::string& macros,
                         AdapterNames names) {
  std::string renaming;
  for (const std::string& name : names == AdapterNames::hidden ? adapter_names() : Strings{})
    renaming += fmt::format("#define {0} hidden_{0}\n", name);
  std::string text = fmt::format("{}#include \"operator/adapter.hpp\"\n{}{}#include \"{}\"\n", renaming,
                                 renaming.empty() ? "" : undefining(adapter_names()), macros, staged_main);
  if (variants.empty()) return text;
  if (op.has_optional_among(variants)) text.insert(0, "#define OPJUDGE_OPTIONAL_VARIANTS\n");
  // The submission's macros, such as `#define f32 float`, must not change the words that follow it.
  return fmt::format("{}#undef opjudge\n{}{}{}OPJUDGE_EXPORT({}, opjudge::variants::{})\n", text,
                     undefining(variants), undefining(adapter_names()), renaming, op.class_name,
                     join(variants, ", opjudge::variants::"));
}

std::map<std::string, fs::path> links_for(const Operator& op) {
  return {{"opjudge", layout::share()}, {"operator", op.folder}};
}

}  // namespace opjudge
