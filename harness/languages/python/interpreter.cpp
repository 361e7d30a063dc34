// Asks the user's Python about itself.
#include "harness/languages/python/interpreter.hpp"

#include <fmt/format.h>

#include <mutex>
#include <nlohmann/json.hpp>

#include "harness/sandbox/policy.hpp"
#include "harness/sandbox/process/capture.hpp"
#include "harness/sandbox/process/layout.hpp"

namespace opjudge {
namespace {

Strings readable_folders(const nlohmann::json& facts) {
  Strings folders = facts.at("folders");
  for (const std::string prefix : facts.at("prefixes")) {
    for (const fs::path& folder : install_folders(prefix)) folders.push_back(folder);
    folders.push_back(fs::path(prefix) / "pyvenv.cfg");
  }
  folders.push_back(layout::share() / "python");
  return folders;
}

Interpreter examine(const std::string& name) {
  const auto lacking = [&](const std::string& cause) {
    return Interpreter{fmt::format("{} {}; {}", printable(name), cause, python_remedy)};
  };
  const fs::path program = find_program(name);
  if (program.empty()) return lacking("was not found");
  // With all of the user's environment, since it may be a script that chooses an interpreter by it.
  const Captured answer = run_captured(
      {{program, layout::share() / "python/describe_environment.py"}, whole_environment()}, Seconds{60});
  const std::string last_line = trim(answer.output).empty() ? "" : split(trim(answer.output), '\n').back();
  const nlohmann::json facts = nlohmann::json::parse(last_line, nullptr, false);
  if (!answer.succeeded() || !facts.is_object())
    return lacking(fmt::format("does not work as a Python ({})", shorten(printable(last_line), 200)));
  Interpreter found{"", facts.at("executable").get<std::string>(), facts.at("version"), facts.at("packages"),
                    readable_folders(facts)};
  if (facts.at("too_old")) return lacking("is Python " + found.version);
  return found.packages.contains("torch") ? found : lacking("has no PyTorch");
}

}  // namespace

std::string Interpreter::versions() const {
  std::string text = "Python " + version;
  for (const char* name : {"torch", "triton", "numpy", "cupy", "numba"}) {
    if (packages.contains(name)) text += fmt::format(", {} {}", name, packages.at(name));
  }
  return text;
}

const Interpreter& find_interpreter(const std::string& wish) {
  static std::mutex mutex;
  static std::map<std::string, Interpreter> found;
  const char* variable = std::getenv("OPJUDGE_PYTHON");
  const std::string name = !wish.empty() ? wish : variable != nullptr && *variable != '\0' ? variable : "python3";
  const std::scoped_lock lock(mutex);
  if (!found.contains(name)) found[name] = examine(name);
  return found.at(name);
}

Strings package_variables() {
  return inherited_variables({"HOME", "PYTHONPATH", "PYTHONHOME", "PYTHONUSERBASE", "PYTHONNOUSERSITE"});
}

}  // namespace opjudge
