// Compiles a submission behind its operator's adapter.
#include "harness/compile/submission.hpp"

#include <fmt/format.h>

#include "harness/compile/diagnostics.hpp"
#include "harness/compile/forbidden.hpp"
#include "harness/contest/tree.hpp"
#include "harness/layout.hpp"

namespace opjudge {
namespace {

std::string on_one_line(const std::string& text) {
  Strings words;
  for (const std::string& line : split(text, '\n')) words.emplace_back(trim(line.substr(0, line.find("//"))));
  std::erase(words, "");
  return join(words, " ");
}

class Attempts {
 public:
  Attempts(const Sources& sources, const Operator& op, const Toolchain& toolchain, const Limits& limits,
           const Strings& forbidden, const Extras& extras)
      : sources_(sources), op_(op), toolchain_(toolchain), limits_(limits), forbidden_(forbidden) {
    flags_ = {"-Iopjudge/include", "-Iteam", "-Iteam/utils"};
    if (extras.sanitized)
      flags_.insert(flags_.end(), toolchain.sanitizer_flags.begin(), toolchain.sanitizer_flags.end());
    // As text, since a flag would pass through nvcc's shell, and after the adapter, whose names they must not
    // change.
    for (const auto& [name, value] : extras.macros) macros_ += fmt::format("#define {} {}\n", name, value);
    // CUB's profiling marks look symbols up by name, which would pass for loading a forbidden library.
    if (!forbidden.empty()) flags_.emplace_back("-DNVTX_DISABLE");
    if (const auto mapping = toolchain.mapping_flags.find(language_of(sources.path)->extension);
        mapping != toolchain.mapping_flags.end())
      flags_.insert(flags_.end(), mapping->second.begin(), mapping->second.end());
  }

  // With no variants, this only asks whether the file compiles by itself.
  Built build(const Strings& variants, std::vector<KernelResources>* kernels = nullptr) const {
    Built built =
        build_object({toolchain_, sources_, wrapper_text(op_, variants, macros_), flags_, links_for(op_)}, limits_);
    const std::vector<KernelResources> found = take_resources(built.log);
    if (kernels != nullptr) kernels->insert(kernels->end(), found.begin(), found.end());
    built.log = shorten(built.log, count_of(limits_.output));
    return built;
  }

  CompiledVariant judge(const Built& built, bool one_of_several) const {
    if (!built.object.empty()) {
      const std::string use = forbidden_use(built, forbidden_);
      return {{use.empty() ? Verdict::accepted : Verdict::rule_violation, use}, built.object};
    }
    if (!built.stopped.empty())
      return {{Verdict::compile_error, fmt::format("Compiling {} {}.", sources_.name, built.stopped)}};
    const auto [kind, message] = diagnose(built.log, sources_.name);
    if (kind == Diagnosis::Kind::own_error) {
      if (!message.starts_with(sources_.name)) require_working_compiler();
      return {{Verdict::compile_error, message}};
    }
    if (kind == Diagnosis::Kind::nothing_implemented && one_of_several) {
      return {{Verdict::unsupported, "This variant is not implemented."}};
    }
    const std::string lack =
        kind == Diagnosis::Kind::no_such_class
            ? "defines no such class template as " + op_.class_name + " in the global namespace"
            : "has no public method of " + op_.class_name + " that takes the judge's call";
    return {{Verdict::compile_error,
             fmt::format("{} {}. Expected: {}", sources_.name, lack, on_one_line(op_.interface))}};
  }

 private:
  // An error that is not in the team's file may be the toolchain's, and then it must not count against the team.
  void require_working_compiler() const {
    const Built empty = build_object({toolchain_, {}, wrapper_text(op_, {}), {"-Iopjudge/include"}, links_for(op_)},
                                     {.confined = limits_.confined});
    if (!empty.object.empty()) return;
    throw std::runtime_error(fmt::format("{} cannot compile even an empty submission{}: {}",
                                         toolchain_.compiler.string(), limits_.confined ? " when confined" : "",
                                         shorten(printable(trim(empty.log)), 400)));
  }

  const Sources& sources_;
  const Operator& op_;
  const Toolchain& toolchain_;
  const Limits& limits_;
  const Strings& forbidden_;
  Strings flags_;
  std::string macros_;
};

}  // namespace

std::string wrapper_text(const Operator& op, const Strings& variants, const std::string& macros) {
  std::string text = fmt::format("#include \"operator/adapter.hpp\"\n{}#include \"{}\"\n", macros, staged_main);
  if (!variants.empty()) {
    text += fmt::format("OPJUDGE_EXPORT({}, opjudge::variants::{})\n", op.class_name,
                        join(variants, ", opjudge::variants::"));
  }
  return text;
}

Compiled alike_for_all(const Event& event, const Sources& sources, const CompiledVariant& variant) {
  Compiled compiled{.sources = sources};
  for (const std::string& name : event.variants) compiled.variants[name] = variant;
  return compiled;
}

Compiled compile_submission(const Sources& sources, const Event& event, const Toolchain& toolchain,
                            const Limits& limits, const Strings& forbidden, const Extras& extras) {
  if (!sources.refusal.empty()) return alike_for_all(event, sources, {{Verdict::compile_error, sources.refusal}});
  const Attempts attempts(sources, *event.op, toolchain, limits, forbidden, extras);
  std::vector<KernelResources> kernels;
  const Built together = attempts.build(event.variants, &kernels);
  Compiled compiled = alike_for_all(event, sources, attempts.judge(together, false));
  compiled.log = restore_names(together.log, sources.name);

  // An error may belong to one variant's instantiation, and then it must not sink the others.
  const bool worth_singling = together.object.empty() && together.stopped.empty() && event.variants.size() > 1 &&
                              diagnose(together.log, sources.name).kind == Diagnosis::Kind::own_error;
  if (worth_singling && !attempts.build({}).object.empty()) {
    for (auto& [name, variant] : compiled.variants)
      variant = attempts.judge(attempts.build({name}, &kernels), true);
  }
  for (const KernelResources& kernel : kernels) {
    if (std::ranges::count(compiled.kernels, kernel.symbol, &KernelResources::symbol) == 0)
      compiled.kernels.push_back(kernel);
  }
  return compiled;
}

std::map<std::string, fs::path> links_for(const Operator& op) {
  return {{"opjudge", layout::share()}, {"operator", op.folder}};
}

}  // namespace opjudge
