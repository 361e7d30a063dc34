// The code of an operator that is written in Python.
#include "harness/judge/task_code.hpp"

#include <nlohmann/json.hpp>

#include "base/sha256.hpp"
#include "harness/languages/cpp/object_cache.hpp"
#include "harness/languages/python/interpreter.hpp"
#include "harness/sandbox/process/layout.hpp"

namespace opjudge {
namespace {

// helpers/math.py is helpers.math, and helpers/__init__.py is helpers.
std::string module_name(fs::path file) {
  return replace_all(file.stem() == "__init__" ? file.parent_path() : file.replace_extension(), "/", ".");
}

class PythonCode final : public TaskCode {
 public:
  std::string obstacle(const Contest& contest) const override {
    const std::string& cause = find_interpreter(contest.python).obstacle;
    return cause.empty() ? "" : "The operator is in Python, and on this machine " + cause + ".";
  }

  Sources reference_source(const Operator& op, const Toolchain& /*toolchain*/) const override {
    const fs::path file = layout::share() / "python/default.py";
    const std::string text = read_file(file);
    Sources sources{.name = "default.py", .sha256 = sha256_hex(text), .text = text, .path = file};
    for (const auto& [name, own] : op.python.value().files) sources.headers[name] = own.text;
    return sources;
  }

  std::string checks_digest(const Operator& op) const override {
    static const std::string own_code = sha256_of_parts(
        {digest_of_folder(layout::share() / "python"), digest_of_folder(layout::share() / "checks")});
    return sha256_of_parts({own_code, op.class_name, op.digest});
  }

  OperatorParts build(const Operator& /*op*/, const Toolchain& /*toolchain*/) const override { return {}; }

  // See Settings in opjudge_tasks/problem.py.
  void describe_to_referee(const Rules& rules, const Device& device, Job& job) const override {
    const PythonOperator& python = rules.op().python.value();
    const Interpreter& interpreter = find_interpreter(rules.contest->python);
    if (!interpreter.obstacle.empty()) throw Unavailable("on this machine " + interpreter.obstacle);
    nlohmann::json modules = nlohmann::json::object();
    for (const auto& [name, file] : python.files) {
      if (name.ends_with(".py")) modules[module_name(name)] = file.path;
    }
    const nlohmann::json settings{{"format", python.format},
                                  {"main", python.main},
                                  {"modules", modules},
                                  {"native", python.native},
                                  {"details", nlohmann::json::parse(python.details)},
                                  {"version", rules.op().digest},
                                  {"variant", job.variant},
                                  {"precision", name_of(rules.of_operator->for_entries.precision)},
                                  {"device", device.backend().torch_device},
                                  {"device_name", device.model()}};
    job.interpreter = interpreter.program;
    job.python_task = settings.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  }
};

}  // namespace

const TaskCode& python_task_code() {
  static constinit PythonCode code;
  return code;
}

}  // namespace opjudge
