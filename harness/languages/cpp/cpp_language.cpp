// C++, with its dialects for GPUs. A submission is compiled behind its operator's adapter into a shared object.
#include "harness/languages/cpp/cpp_language.hpp"

#include <fmt/format.h>

#include "harness/languages/cpp/diagnostics.hpp"
#include "harness/languages/cpp/forbidden.hpp"
#include "harness/languages/cpp/wrapper.hpp"

namespace opjudge {
namespace {

std::string on_one_line(const std::string& text) {
  Strings words;
  for (const std::string& line : split(text, '\n')) words.emplace_back(trim(line.substr(0, line.find("//"))));
  std::erase(words, "");
  return join(words, " ");
}

Strings for_host(const Toolchain& toolchain, Strings flags) {
  for (std::string& flag : flags) flag.insert(0, toolchain.host_flag_prefix);
  return flags;
}

// Makes __FILE__, and so a failed assertion, name a file as the team does. clang writes ./ before some names.
Strings own_file_names(const Sources& sources) {
  std::string name = fs::path(sources.name).filename();
  std::ranges::replace_if(
      name, [](unsigned char c) { return std::isalnum(c) == 0 && c != '.' && c != '-'; }, '_');  // for nvcc's shell
  Strings flags;
  for (const char* start : {"", "./"}) {
    flags.push_back(fmt::format("-fmacro-prefix-map={}team/=", start));
    flags.push_back(fmt::format("-fmacro-prefix-map={}{}={}", start, staged_main, name));
  }
  return flags;
}

// A file is found in any letter case, so the team's Time.h is also there as time.h if the system's is included.
Sources without_system_names(Sources sources) {
  for (const auto& [path, text] : std::map(sources.headers)) {
    const auto twin = sources.headers.find(lowercase(path));
    if (twin != sources.headers.end() && twin->first != path && twin->second == text &&
        fs::exists(fs::path("/usr/include") / twin->first))
      sources.headers.erase(twin);
  }
  return sources;
}

class Attempts {
 public:
  Attempts(const Sources& sources, const BuildRequest& request)
      : sources_(sources),
        op_(request.op),
        toolchain_(find_toolchain(request.target)),
        limits_(request.limits),
        forbidden_(request.forbidden) {
    flags_ = for_host(toolchain_, own_file_names(sources));
    if (request.options.sanitized)
      flags_.insert(flags_.end(), toolchain_.sanitizer_flags.begin(), toolchain_.sanitizer_flags.end());
    if (request.options.reports_loops) flags_.emplace_back("-fopt-info-vec-optimized-missed");
    // As text, since a flag would pass through nvcc's shell, and after the adapter, whose names they must not
    // change.
    for (const auto& [name, value] : request.options.macros) macros_ += fmt::format("#define {} {}\n", name, value);
    // CUB's profiling marks look symbols up by name, which would pass for loading a forbidden library.
    if (!forbidden_.empty()) flags_.emplace_back("-DNVTX_DISABLE");
    std::ranges::copy(toolchain_.flags_for(extension_of(sources.path)), std::back_inserter(flags_));
  }

  // With no variants, this only asks whether the file compiles by itself.
  Built build(const Strings& variants, std::vector<KernelResources>* kernels = nullptr) const {
    Built built = build_with(sources_, variants, {"-Iteam", "-Iteam/utils"}, AdapterNames::visible);
    // The team's own time.h may have taken the system's place, or its names may clash with the adapter's. That way
    // comes first all the same, since a team may mean its own copy of a library to be used.
    const bool may_clash = !sources_.headers.empty() || contains(sources_.text, "opjudge");
    if (built.object.empty() && built.stopped.empty() && may_clash) {
      const Strings after_the_system{"-iquoteteam", "-iquoteteam/utils", "-idirafterteam", "-idirafterteam/utils"};
      built = build_with(without_system_names(sources_), variants, for_host(toolchain_, after_the_system),
                         AdapterNames::hidden);
    }
    const std::vector<KernelResources> found = take_resources(built.log);
    if (kernels != nullptr) kernels->insert(kernels->end(), found.begin(), found.end());
    built.log = shorten(built.log, count_of(limits_.output));
    return built;
  }

  BuiltVariant variant_from(const Built& built, bool one_of_several) const {
    if (!built.object.empty()) {
      const std::string use = forbidden_use(built, forbidden_);
      return {{use.empty() ? Verdict::accepted : Verdict::rule_violation, use},
              Launch::of_shared_object(built.object, toolchain_.runtime_folders)};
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
    const std::string obstacle =
        kind == Diagnosis::Kind::no_such_class
            ? "defines no such class template as " + op_.class_name + " in the global namespace"
            : "has no public method of " + op_.class_name + " that takes the judge's call";
    return {{Verdict::compile_error,
             fmt::format("{} {}. Expected: {}", sources_.name, obstacle, on_one_line(op_.interface))}};
  }

 private:
  Built build_with(const Sources& sources, const Strings& variants, Strings flags, AdapterNames names) const {
    flags.insert(flags.begin(), "-Iopjudge/include");
    flags.insert(flags.end(), flags_.begin(), flags_.end());
    return build_object(
        {toolchain_, sources, wrapper_text(op_, variants, macros_, names), flags, links_for(op_), macros_},
        limits_);
  }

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

class Cpp final : public Language {
 public:
  std::string name() const override { return "cpp"; }

  Strings extensions() const override { return {".cpp", ".cc", ".cu", ".hip", ".maca"}; }

  Fit fit(const fs::path& file, const Backend& backend) const override {
    const std::string extension = extension_of(file) == ".cc" ? ".cpp" : extension_of(file);
    return extension == backend.extension                   ? Fit::native
           : contains(backend.mapped_extensions, extension) ? Fit::mapped
                                                            : Fit::none;
  }

  Sources collect(const fs::path& file, Bytes limit) const override { return collect_sources(file, limit); }

  CompilerFacts compiler(const Target& target) const override {
    const Toolchain& toolchain = find_toolchain(target);
    return {toolchain.compiler, toolchain.identity, toolchain.version, toolchain.flags};
  }

  Program build(const Sources& sources, const BuildRequest& request) const override {
    const Attempts attempts(sources, request);
    std::vector<KernelResources> kernels;
    const Built together = attempts.build(request.variants, &kernels);
    Program program = Program::alike(request.variants, attempts.variant_from(together, false));
    program.log = restore_names(together.log, sources.name);

    // An error may belong to one variant's instantiation, and then it must not sink the others.
    const bool worth_singling = together.object.empty() && together.stopped.empty() &&
                                request.variants.size() > 1 &&
                                diagnose(together.log, sources.name).kind == Diagnosis::Kind::own_error;
    if (worth_singling && !attempts.build({}).object.empty()) {
      for (auto& [name, variant] : program.variants)
        variant = attempts.variant_from(attempts.build({name}, &kernels), true);
    }
    for (const KernelResources& kernel : kernels) {
      if (std::ranges::count(program.kernels, kernel.symbol, &KernelResources::symbol) == 0)
        program.kernels.push_back(kernel);
    }
    return program;
  }
};

}  // namespace

const Language& cpp_language() {
  static const Cpp language;
  return language;
}

}  // namespace opjudge
