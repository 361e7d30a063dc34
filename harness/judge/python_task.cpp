// What judging takes for an operator that is written in Python.
#include "harness/judge/python_task.hpp"

#include <nlohmann/json.hpp>

#include "base/sha256.hpp"
#include "harness/languages/cpp/object_cache.hpp"
#include "harness/languages/python/interpreter.hpp"
#include "harness/languages/python/python_language.hpp"
#include "harness/sandbox/process/layout.hpp"

namespace opjudge {
namespace {

// helpers/math.py is helpers.math, and helpers/__init__.py is helpers.
std::string module_name(fs::path file) {
  return replace_all(file.stem() == "__init__" ? file.parent_path() : file.replace_extension(), "/", ".");
}

}  // namespace

Sources python_reference_source(const Operator& op) {
  const fs::path file = layout::share() / "python/default.py";
  const std::string text = read_file(file);
  Sources sources{.name = "default.py", .sha256 = sha256_hex(text), .text = text, .path = file};
  for (const auto& [name, own] : op.python.value().files) sources.headers[name] = own.text;
  return sources;
}

std::string python_checks_digest(const Operator& op) {
  // The referee's package imports the runner's.
  static const std::string own_code =
      sha256_of_parts({digest_of_folder(layout::share() / "python/opjudge_referee"),
                       digest_of_folder(layout::share() / "python/opjudge_runner")});
  return sha256_of_parts({own_code, op.class_name, op.digest});
}

// See Settings in opjudge_referee/problem.py.
void add_python_task(Job& job, const Rules& rules, const Device& device) {
  const std::optional<PythonOperator>& python = rules.op().python;
  if (!python) return;
  const Interpreter& interpreter = find_interpreter(rules.contest->python);
  if (!interpreter.obstacle.empty()) throw Unavailable("on this machine " + interpreter.obstacle);
  nlohmann::json modules = nlohmann::json::object();
  for (const auto& [name, file] : python->files) {
    if (name.ends_with(".py")) modules[module_name(name)] = file.path;
  }
  const nlohmann::json settings{{"form", name_of(python->form)},
                                {"main", python->main},
                                {"modules", modules},
                                {"native", python->native},
                                {"gpus", python->gpus},
                                {"version", rules.op().digest},
                                {"variant", job.variant},
                                {"device", device.backend().torch_device},
                                {"device_name", device.model()}};
  job.interpreter = interpreter.program;
  job.python_task = settings.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

Status admission_to_operator(const Submission& submission, const Rules& rules) {
  const std::optional<PythonOperator>& python = rules.op().python;
  if (!python) return {};
  if (!python->obstacle.empty()) return {Verdict::skipped, python->obstacle};
  if (!python->takes_cpp && language_of(submission.sources.path) != &python_language())
    return {Verdict::unsupported, rules.op().name + " takes only Python entries."};
  const std::string& obstacle = find_interpreter(rules.contest->python).obstacle;
  return obstacle.empty() ? Status{}
                      : Status{Verdict::skipped, "The operator is in Python, and on this machine " + obstacle + "."};
}

}  // namespace opjudge
