// Reads other benchmarks' problems as operators. opjudge_tasks/description.py has the keys.
#include "harness/tasks/problems.hpp"

#include <fmt/format.h>

#include <charconv>
#include <nlohmann/json.hpp>

#include "harness/sandbox/process/capture.hpp"
#include "harness/sandbox/process/layout.hpp"

namespace opjudge {
namespace {

using Json = nlohmann::json;
using Arguments = std::vector<std::pair<std::string, std::string>>;

// It needs no package, so any Python will do.
fs::path python_for_listing(const std::string& wish) {
  const char* variable = std::getenv("OPJUDGE_PYTHON");
  for (const std::string& name : Strings{wish, variable != nullptr ? variable : "", "python3"}) {
    if (fs::path program = name.empty() ? fs::path() : find_program(name); !program.empty()) return program;
  }
  throw Unavailable("reading a problem takes Python 3.10 or later; name one with --python or OPJUDGE_PYTHON");
}

Json descriptions_at(const fs::path& path, const ProblemOptions& options) {
  const fs::path python = python_for_listing(options.interpreter);
  const Command command{{python, layout::share() / "python/opjudge_tasks", layout::yaml_reader(),
                         options.native ? "native" : "strict", path},
                        whole_environment()};
  const Captured run = run_captured(command, Seconds{300}, count_of(mebibytes(256)));
  const std::string_view output = trim(run.output);
  const std::string_view last_line = output.substr(output.rfind('\n') + 1);
  Json answer = Json::parse(last_line, nullptr, false);
  if (!run.succeeded() || !answer.is_object())
    throw Unavailable(fmt::format("{} could not list the problems at {}, which takes Python 3.10 or later: {}",
                                  python.string(), path.string(), shorten(printable(last_line), 300)));
  if (answer.contains("bad_input")) throw InputError(answer.at("bad_input").get<std::string>());
  if (answer.contains("failure")) throw Unavailable(answer.at("failure").get<std::string>());
  return std::move(answer.at("problems"));
}

// Empty unless the whole text is a number that is not negative.
std::optional<std::int64_t> whole_number(std::string_view text) {
  std::int64_t number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc{} && end == text.end() && number >= 0 ? std::optional(number) : std::nullopt;
}

// An argument is a size only if all of its values are.
std::vector<ParameterSpec> parameters_of(const Json& description) {
  std::vector<ParameterSpec> parameters;
  for (const char* kind : {"ranked", "unranked", "closing"}) {
    for (const Json& listed : description.at(kind)) {
      const Arguments arguments = listed.at("arguments");
      parameters.resize(arguments.size(), {.at_least = 0});
      for (std::size_t i = 0; i < arguments.size(); ++i) {
        const auto& [name, value] = arguments[i];
        parameters[i].name = name;
        if (!contains(parameters[i].choices, value)) parameters[i].choices.push_back(value);
      }
    }
  }
  const auto is_size = [](const std::string& value) { return whole_number(value).has_value(); };
  for (ParameterSpec& parameter : parameters) {
    if (std::ranges::all_of(parameter.choices, is_size)) parameter.choices.clear();
  }
  return parameters;
}

Parameter parameter_from(const ParameterSpec& spec, const std::string& value) {
  if (spec.choices.empty()) return {spec.name, whole_number(value).value_or(0), ""};
  return {spec.name, std::ranges::find(spec.choices, value) - spec.choices.begin(), value};
}

std::vector<Case> cases_from(const Json& list, const std::vector<ParameterSpec>& parameters) {
  std::vector<Case> cases;
  for (const Json& listed : list) {
    Case& subject = cases.emplace_back(Case{{}, listed.at("dataset")});
    const Arguments arguments = listed.at("arguments");
    for (std::size_t i = 0; i < arguments.size(); ++i)
      subject.parameters.push_back(parameter_from(parameters.at(i), arguments[i].second));
  }
  return cases;
}

Operator operator_from(const Json& description, bool native) {
  const auto text = [&](const char* key) { return description.at(key).get<std::string>(); };
  Operator op{.name = lowercase(printable(text("name"))),
              .folder = text("folder"),
              .summary = printable(text("summary")),
              .statement = text("statement"),
              .interface = text("interface"),
              .unit = "G elements/s",
              .variants = description.at("variants"),
              .parameters = parameters_of(description),
              .datasets = description.at("datasets"),
              .optional_datasets = description.at("optional_datasets"),
              .tolerance = description.at("tolerance"),
              .languages = description.at("languages"),
              .has_floor = description.at("has_floor"),
              .path = text("path")};
  Problem problem{.ranked = cases_from(description.at("ranked"), op.parameters),
                  .unranked = cases_from(description.at("unranked"), op.parameters),
                  .closing = cases_from(description.at("closing"), op.parameters),
                  .obstacle = text("obstacle"),
                  .has_fixed_cases = description.at("has_fixed_cases"),
                  .counts_in_fast_p = description.at("counts_in_fast_p"),
                  .level = text("level"),
                  .seconds_by = text("seconds_by"),
                  .run_files = text("run_files"),
                  .entry_name = text("entry_name")};
  PythonOperator python{.format = text("format"),
                        .main = text("main"),
                        .native = native,
                        .details = description.at("details").dump()};
  for (const std::string file : description.at("other_files")) problem.files.emplace_back(file);
  for (const auto& [name, file] : description.at("modules").get<std::map<std::string, std::string>>()) {
    python.add_file(name, file);
    problem.files.push_back(fs::path(file).lexically_normal());
  }
  op.digest = python.digest(problem.obstacle + text("data_digest"));
  op.python = std::move(python);
  op.problem = std::move(problem);
  return op;
}

}  // namespace

std::vector<Operator> read_problems(const fs::path& path, const ProblemOptions& options) {
  std::error_code failure;
  if (!fs::exists(path, failure)) throw InputError(path.string() + ": there is no such file or folder");
  std::vector<Operator> problems;
  for (const Json& description : descriptions_at(path, options))
    problems.push_back(operator_from(description, options.native));
  return problems;
}

Operator read_one_problem(const fs::path& path, const ProblemOptions& options) {
  if (fs::exists(path / "operator.yaml")) return read_own_operator(path);
  std::vector<Operator> problems = read_problems(path, options);
  if (problems.size() != 1)
    throw InputError(
        fmt::format("{} holds {} problems; name one problem's file or folder, or give this one to --operators",
                    path.string(), problems.size()));
  return std::move(problems.front());
}

std::vector<Case> ranked_cases_of(const Problem& problem, const std::string& suite) {
  const std::vector<Case>& all = problem.ranked;
  if (!problem.seconds_by.empty() || all.size() <= 1) return all;
  if (suite == "smoke") return {all.front()};
  if (suite == "quick" && all.size() > 3) return {all.front(), all[all.size() / 2], all.back()};
  return all;
}

fs::path starter_of(const Problem& problem, const std::string& extension) {
  const auto found = std::ranges::find_if(problem.files, [&](const fs::path& file) {
    return file.filename().native().starts_with("starter.") && file.extension() == extension;
  });
  return found != problem.files.end() ? *found : fs::path();
}

}  // namespace opjudge
