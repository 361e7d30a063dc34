// Python. A submission's runner is the user's interpreter, forked from one that has imported PyTorch.
#include "harness/languages/python/python_language.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <random>

#include "base/errors.hpp"
#include "base/sha256.hpp"
#include "harness/contest/contest.hpp"
#include "harness/languages/cpp/object_cache.hpp"
#include "harness/languages/cpp/toolchain.hpp"
#include "harness/languages/python/fork_server.hpp"
#include "harness/languages/python/import_step.hpp"
#include "harness/languages/python/language_in.hpp"
#include "harness/languages/python/precompiled_headers.hpp"
#include "harness/languages/python/signature.hpp"
#include "harness/languages/sources/python_modules.hpp"
#include "harness/sandbox/process/child.hpp"
#include "harness/sandbox/process/forked_child.hpp"
#include "harness/sandbox/process/layout.hpp"

namespace opjudge {
namespace {

// Python compiles while it runs, so its runner may use all that a C++ file's compiler does. The user's own PATH
// would lead to programs that it may not run.
Launch launch_for(const Interpreter& interpreter, const ForkServer& server, const Toolchain& toolchain) {
  Launch launch{.readable = interpreter.folders,
                .runner = "python_runner.so",
                .fork_server = server.address,
                .environment = server.environment,
                .traits = {.compiles = true, .needs_types = true, .traces_itself = true}};
  launch.readable.insert(launch.readable.end(), toolchain.folders.begin(), toolchain.folders.end());
  // Triton finds the driver with ldconfig, and asks `file` about the interpreter.
  launch.readable.insert(launch.readable.end(), {"/sbin", "/usr/sbin", "/usr/share/misc", "/etc/os-release"});
  launch.environment.push_back(fmt::format("PATH={}:{}:/usr/local/bin:/usr/bin:/bin",
                                           interpreter.program.parent_path().string(),
                                           toolchain.compiler.parent_path().string()));
  launch.interpreter = package_variables();
  launch.interpreter.insert(launch.interpreter.begin(), "/usr/bin/env");
  launch.interpreter.insert(launch.interpreter.end(),
                            {interpreter.program, layout::share() / "python/opjudge_runner", own_libstdcxx()});
  return launch;
}

// See opjudge_runner/settings.py.
nlohmann::json settings_for(const Sources& sources, const BuildRequest& request) {
  return {{"file", path_component(sources.name)},
          {"device", request.target.backend->torch_device},
          {"on_host", request.target.backend->is_host},
          {"architecture", request.target.architecture},
          {"interpret", request.options.interpreted}};
}

BuiltVariant variant_of(const Signature& signature, Launch launch, nlohmann::json settings, const Operator& op) {
  if (!signature.obstacle.empty())
    return {
        {Verdict::unsupported, fmt::format("{} takes no Python submissions: {}.", op.name, signature.obstacle)}};
  settings["function"] = signature.function;
  for (const Signature::Argument& argument : signature.arguments)
    settings["arguments"].push_back(
        {{"kind", argument.kind}, {"index", argument.index}, {"type", argument.type}, {"value", argument.value}});
  launch.object = settings.dump();
  return {{}, std::move(launch)};
}

// See opjudge_runner/described_calls.py.
BuiltVariant variant_of_python_operator(const std::string& variant, Launch launch, nlohmann::json settings,
                                        const BuildRequest& request) {
  settings.update({{"format", request.op.python.value().format},
                   {"operator", request.op.name},
                   {"variant", variant},
                   {"as_reference", request.options.as_reference},
                   {"compiles_reference", request.options.compiles_reference}});
  launch.object = settings.dump();
  return {{}, std::move(launch)};
}

// Another benchmark's problem is public, and its entries may import its files.
Sources with_files_of_problem(Sources sources, const Operator& op) {
  if (!op.problem) return sources;
  for (const auto& [name, file] : op.python.value().files) sources.headers[name] = file.text;
  return sources;
}

class Python final : public Language {
 public:
  explicit Python(std::string wish) : wish_(std::move(wish)) {}

  std::string name() const override { return "python"; }
  Strings extensions() const override { return {".py"}; }
  bool is_for_scripts_too() const override { return true; }
  const Language& as_in(const Contest& contest) const override { return python_language(contest.python); }

  // A mistake in BACKENDS is reported wherever it is judged.
  Fit fit(const fs::path& file, const Backend& backend) const override {
    try {
      const Strings named = declared_backends(decode(read_file(file, count_of(mebibytes(64)))), "");
      return named.empty() || contains(named, backend.name) ? Fit::portable : Fit::none;
    } catch (const InputError&) {
      return Fit::portable;
    }
  }

  Sources collect(const fs::path& file, Bytes limit) const override { return collect_modules(file, limit); }

  CompilerFacts compiler(const Target& /*target*/) const override {
    const Interpreter& interpreter = find_interpreter(wish_);
    const std::string versions = interpreter.obstacle.empty() ? interpreter.versions() : "";
    return {interpreter.program, versions, versions};
  }

  Program build(const Sources& sources, const BuildRequest& request) const override {
    try {
      return try_to_build(sources, request);
    } catch (const FailedStart&) {
      return try_to_build(sources, request);
    }
  }

  std::vector<CompilerCheck> compiler_checks(const Target& target) const override {
    // What an earlier process has found may no longer hold.
    static const std::string script =
        fmt::format("{}\n# {}\n", read_file(layout::share() / "python/check_compilers.py"), std::random_device()());
    const auto calling = [](const char* function) {
      return Sources{.name = "check_compilers.py", .text = fmt::format("{}check({})\n", script, function)};
    };
    std::vector<CompilerCheck> checks{{"g++", {"subprocess"}, calling("cxx")},
                                      {"load_inline", {"cpp_extension"}, calling("extensions")}};
    if (target.backend->is_host)
      checks.push_back({"torch.compile", {"torch.compile"}, calling("torch_compile"), true});
    if (target.architecture.starts_with("sm_"))
      checks.push_back({"Triton", {"triton", "torch.compile"}, calling("triton_kernels")});
    return checks;
  }

 private:
  Program try_to_build(const Sources& own_sources, const BuildRequest& request) const {
    const Sources sources = with_files_of_problem(own_sources, request.op);
    const auto skipped = [&](const std::string& obstacle) {
      return Program::alike(request.variants, {{Verdict::skipped, "On this machine " + obstacle + "."}});
    };
    const Interpreter& interpreter = find_interpreter(wish_);
    if (!interpreter.obstacle.empty()) return skipped(interpreter.obstacle);
    const bool interpreted = request.options.interpreted;
    if (interpreted && !interpreter.packages.contains("triton"))
      return skipped(interpreter.program.string() + " has no Triton to interpret with; install it there");
    const ForkServer server = fork_server_of(interpreter, interpreted);
    if (const std::string obstacle = server.obstacle_for(*request.target.backend); !obstacle.empty())
      return skipped(obstacle);

    const Toolchain& toolchain = find_toolchain(request.target);
    Launch launch = launch_for(interpreter, server, toolchain);
    nlohmann::json settings = settings_for(sources, request);
    static const std::string own_code = digest_of_folder(layout::share() / "python/opjudge_runner");
    const std::string tools = sha256_of_parts({interpreter.program, interpreter.versions(), toolchain.identity,
                                               own_code, request.limits.confined ? "confined" : "",
                                               join(request.limits.readable), join(request.limits.environment)});
    launch.object = settings.dump();
    if (const fs::path headers = precompiled_headers_for(sources, request, launch, tools); !headers.empty()) {
      launch.readable.push_back(headers);
      settings["precompiled_headers"] = headers;
    }
    nlohmann::json to_import = settings;
    to_import.update({{"import_only", true}, {"constants", request.options.macros}});
    if (request.op.problem) {
      to_import["format"] = request.op.python.value().format;
      for (const auto& [name, file] : request.op.python.value().files) to_import["problem_files"].push_back(name);
    }
    launch.object = to_import.dump();
    to_import.erase("precompiled_headers");  // they may not have been ready, and only save time
    const Imported imported =
        import_once(sources, request, launch, sha256_of_parts({tools, to_import.dump(), sources.digest()}));
    Program program = Program::alike(request.variants, {imported.status});
    program.log = imported.log;
    if (!imported.status.accepted()) return program;
    // This costs no time, since the referee has yet to import PyTorch. On the CPU it would disturb a measurement.
    if (request.op.python && !request.target.backend->torch_build.empty()) import_more_ahead(interpreter);
    launch.files = imported.folder;
    settings["forbidden"] = request.forbidden;
    for (auto& [name, variant] : program.variants)
      variant = request.op.python ? variant_of_python_operator(name, launch, settings, request)
                                  : variant_of(signature_of(request.op, name), launch, settings, request.op);
    return program;
  }

  std::string wish_;
};

}  // namespace

const Language& python_language(const std::string& interpreter) { return language_in<Python>(interpreter); }

}  // namespace opjudge
