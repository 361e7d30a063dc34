// Compiles a file with a C function into a shared object, which opjudge_runner/runner.py loads.
#include "harness/languages/python/c_function.hpp"

#include <fmt/format.h>

#include "harness/languages/cpp/cpp_language.hpp"
#include "harness/languages/cpp/diagnostics.hpp"
#include "harness/languages/cpp/forbidden.hpp"
#include "harness/languages/cpp/object_cache.hpp"
#include "harness/languages/python/language_in.hpp"
#include "harness/languages/python/python_language.hpp"
#include "harness/languages/sources/final_wait.hpp"
#include "harness/sandbox/process/layout.hpp"

namespace opjudge {
namespace {

Built compile_c_function(const Sources& sources, const BuildRequest& request) {
  const Toolchain& toolchain = find_toolchain(request.target);
  Strings flags{"-Iteam", toolchain.host_flag_prefix + "-fvisibility=default"};
  // The runner is forked from a process that has started already, so LD_LIBRARY_PATH would come too late.
  for (const std::string& folder : toolchain.runtime_folders) {
    const bool is_nvcc = request.target.backend->compiler == Compiler::nvcc;
    flags.push_back((is_nvcc ? "-Xlinker=-rpath," : "-Wl,-rpath,") + folder);
  }
  if (request.options.sanitized && !request.target.backend->is_host)
    flags.insert(flags.end(), toolchain.sanitizer_flags.begin(), toolchain.sanitizer_flags.end());
  if (request.options.reports_loops) flags.emplace_back("-fopt-info-vec-optimized-missed");
  if (!request.forbidden.empty()) flags.emplace_back("-DNVTX_DISABLE");  // its marks look symbols up by name
  std::ranges::copy(toolchain.flags_for(extension_of(sources.path)), std::back_inserter(flags));
  std::string macros;
  for (const auto& [name, value] : request.options.macros) macros += fmt::format("#define {} {}\n", name, value);
  const std::string text =
      fmt::format("#include <stddef.h>\n#include <stdint.h>\n{}#include \"{}\"\n", macros, staged_main);
  return build_object({toolchain, sources, text, flags, {{"opjudge", layout::share()}}, macros}, request.limits);
}

// An error that is not in the team's file may be the toolchain's, and then it must not count against the team.
Status failure_to_compile(const Built& built, const Sources& sources, const BuildRequest& request) {
  if (!built.stopped.empty())
    return {Verdict::compile_error, fmt::format("Compiling {} {}.", sources.name, built.stopped)};
  const std::string message = diagnose(built.log, sources.name).message;
  if (message.starts_with(sources.name)) return {Verdict::compile_error, message};
  const Built empty =
      compile_c_function({}, {request.op, {}, request.target, {.confined = request.limits.confined}});
  if (empty.object.empty())
    return {Verdict::skipped,
            "On this machine not even an empty file compiles: " + shorten(printable(trim(empty.log)), 400)};
  return {Verdict::compile_error, message.empty() ? sources.name + " does not compile." : message};
}

class CFunction final : public Language {
 public:
  explicit CFunction(const std::string& interpreter) : python_(python_language(interpreter)) {}

  std::string name() const override { return cpp_.name(); }
  Strings extensions() const override { return cpp_.extensions(); }
  Fit fit(const fs::path& file, const Backend& backend) const override { return cpp_.fit(file, backend); }
  Sources collect(const fs::path& file, Bytes limit) const override { return cpp_.collect(file, limit); }
  CompilerFacts compiler(const Target& target) const override { return cpp_.compiler(target); }

  Program build(const Sources& sources, const BuildRequest& request) const override {
    Sources compiled = sources;
    compiled.text = without_final_wait(sources.text);
    Built built = compile_c_function(compiled, request);
    std::vector<KernelResources> kernels = take_resources(built.log);
    Program program = program_from(built, sources, request);
    program.log = restore_names(shorten(built.log, count_of(request.limits.output)), sources.name);
    program.kernels = std::move(kernels);
    program.has_compiled = !built.object.empty();
    return program;
  }

 private:
  Program program_from(const Built& built, const Sources& sources, BuildRequest request) const {
    if (built.object.empty())
      return Program::alike(request.variants, {failure_to_compile(built, sources, request)});
    if (const std::string use = forbidden_use(built, request.forbidden); !use.empty())
      return Program::alike(request.variants, {{Verdict::rule_violation, use}});
    request.options = {};
    return python_.build({.name = sources.name, .headers = {{"opjudge_entry.so", read_file(built.object)}}},
                         request);
  }

  const Language& cpp_ = cpp_language();
  const Language& python_;
};

}  // namespace

const Language& c_function_language(const std::string& interpreter) { return language_in<CFunction>(interpreter); }

}  // namespace opjudge
