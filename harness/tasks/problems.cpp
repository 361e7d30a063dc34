// Reads KernelBench's and GPU MODE's problems as operators.
#include "harness/tasks/problems.hpp"

#include <fmt/format.h>

#include <charconv>
#include <opjudge/call.hpp>

#include "base/sha256.hpp"

namespace opjudge {
namespace {

using Form = PythonOperator::Form;

// Empty unless the whole text is a number that is not negative.
std::optional<std::int64_t> whole_number(std::string_view text) {
  std::int64_t number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc{} && end == text.end() && number >= 0 ? std::optional(number) : std::nullopt;
}

Operator problem_named(const fs::path& name, PythonOperator python) {
  Operator op{.name = lowercase(printable(decode(name.string()))),
              .folder = python.main.parent_path(),
              .unit = "G elements/s",
              .datasets = {"given"},
              .digest = python.digest()};
  op.python = std::move(python);
  return op;
}

bool is_kernelbench_text(const std::string& text) {
  return defines_name(text, "Model") && defines_name(text, "get_inputs");
}

Operator read_kernelbench(const fs::path& file, bool native) {
  PythonOperator python{.form = Form::kernelbench, .main = fs::canonical(file), .native = native};
  python.add_file("opjudge_problem.py", file);
  if (!is_kernelbench_text(python.files.begin()->second.text))
    throw InputError(file.string() + ":1: a KernelBench problem defines Model, get_init_inputs and get_inputs");
  const std::string folder = lowercase(fs::absolute(file).lexically_normal().parent_path().filename().string());
  if (folder.starts_with("level") && folder.size() < 10)
    python.level = static_cast<int>(whole_number(folder.substr(5)).value_or(0));
  python.ranked = {{{}, "given"}};
  if (!native) python.unranked = {{{}, "signed"}}, python.closing = {{{}, "scaled"}};

  Operator op = problem_named(file.stem(), std::move(python));
  op.path = fs::absolute(file).lexically_normal();
  op.files = {op.path};
  op.summary = "KernelBench's " + printable(decode(file.filename().string()));
  op.statement = op.python.value().files.begin()->second.text;
  op.interface = "class ModelNew(torch.nn.Module): ...  # built and called as Model is";
  op.variants = {"f32", "f16", "bf16"};
  if (native) return op;
  op.datasets.emplace_back("signed");
  op.optional_datasets = {"scaled"};
  op.tolerance = {{"relative", 1e-4}};
  return op;
}

// As Python would write it, for opjudge_referee/gpu_mode.py to read.
std::string argument_text(const YamlNode* value) {
  if (value == nullptr) return "-";
  if (value->kind == YamlNode::Kind::null) return "None";
  if (value->kind != YamlNode::Kind::list)
    return value->quoted && !is_identifier(value->scalar()) ? "'" + value->text + "'" : value->scalar();
  Strings items;
  for (const YamlNode& item : value->children) items.push_back(argument_text(&item));
  return "[" + join(items, ",") + "]";
}

// Every case has every key of any, and a key is a size only if all of its values are.
std::vector<ParameterSpec> parameters_of(const std::vector<const YamlNode*>& rows) {
  std::vector<ParameterSpec> parameters;
  for (const YamlNode* row : rows) {
    for (const YamlNode& node : row->entries()) {
      if (node.key == "dataset") node.fail("opjudge cannot take an argument named 'dataset'");
      if (std::ranges::count(parameters, node.key, &ParameterSpec::name) == 0)
        parameters.push_back({.name = node.key, .at_least = 0});
    }
  }
  for (ParameterSpec& spec : parameters) {
    for (const YamlNode* row : rows) {
      if (std::string text = argument_text(row->find(spec.name)); !contains(spec.choices, text))
        spec.choices.push_back(std::move(text));
    }
    if (std::ranges::all_of(spec.choices, [](const std::string& text) { return whole_number(text).has_value(); }))
      spec.choices.clear();
  }
  return parameters;
}

std::vector<Case> cases_of(const YamlNode& rows, const std::vector<ParameterSpec>& parameters) {
  std::vector<Case> cases;
  for (const YamlNode* row : rows.items()) {
    Case& subject = cases.emplace_back(Case{{}, "given"});
    for (const ParameterSpec& spec : parameters) {
      const std::string text = argument_text(row->find(spec.name));
      subject.parameters.push_back(
          spec.choices.empty()
              ? Parameter{spec.name, whole_number(text).value_or(0), ""}
              : Parameter{spec.name, std::ranges::find(spec.choices, text) - spec.choices.begin(), text});
    }
  }
  return cases;
}

std::string obstacle_in(const YamlNode& task, const PythonOperator& python) {
  const auto says = [&](const char* key) {
    return task.find(key) != nullptr ? lowercase(task.at(key).scalar()) : "";
  };
  if (says("multi_gpu") == "true") return "The problem needs several GPUs, and opjudge judges on one.";
  if (!says("lang").empty() && says("lang") != "py")
    return "The problem has another interface: it is not for Python.";
  for (const char* function : {"generate_input", "ref_kernel", "check_implementation"}) {
    const auto reference = python.files.find("reference.py");
    if (reference == python.files.end() || !defines_name(reference->second.text, function))
      return fmt::format("The problem has another interface: it has no reference.py with {}.", function);
  }
  return "";
}

// In the task's file, or in a competition file beside the competition's folder, which is then added to `files`.
Strings gpus_of(const YamlNode& task, const fs::path& folder, std::vector<fs::path>& files) {
  if (const YamlNode* own = task.find("gpus")) return own->scalars();
  for (const fs::path& file : visible_children(folder.parent_path().parent_path())) {
    if (file.extension() != ".yaml") continue;
    try {
      const YamlNode competition = load_yaml(file);
      for (const YamlNode* problem : competition.at("problems").items()) {
        if (fs::weakly_canonical(file.parent_path() / problem->at("directory").scalar()) != folder) continue;
        files.push_back(file);
        return problem->at("gpus").scalars();
      }
    } catch (const InputError&) {
      continue;  // it is some other file
    }
  }
  return {};
}

Operator read_gpu_mode(const fs::path& named, bool native) {
  const YamlNode task = load_yaml(named / "task.yml");
  const fs::path folder = fs::canonical(named);
  PythonOperator python{.form = Form::gpu_mode, .main = folder / "reference.py", .native = native};
  std::vector<fs::path> files{folder / "task.yml"};
  for (const YamlNode* file : task.at("files").items()) {
    const std::string& name = file->at("name").scalar();
    if (file->at("source").scalar() == "@SUBMISSION@" || name == "eval.py") continue;
    if (fs::path(name).is_absolute() || contains(name, "..")) file->fail("the file's name leads out of the folder");
    file->at("source").parse([&](const std::string& source) { python.add_file(name, folder / source); });
    files.push_back((folder / file->at("source").scalar()).lexically_normal());
  }
  if (python.files.contains("reference.py")) python.main = python.files.at("reference.py").path;
  python.obstacle = obstacle_in(task, python);
  python.gpus = gpus_of(task, folder, files);
  const YamlNode* ranking_by = task.find("ranking_by");
  python.ranking_by = ranking_by != nullptr ? ranking_by->choice("ranking", {"last", "mean", "geom"}) : "last";

  const YamlNode& benchmarks = task.at("benchmarks");
  const YamlNode& tests = task.at("tests");
  if (benchmarks.items().empty()) benchmarks.fail("'benchmarks' lists none, so there is nothing to time");
  std::vector<const YamlNode*> rows = benchmarks.items();
  std::ranges::copy(tests.items(), std::back_inserter(rows));
  const std::vector<ParameterSpec> parameters = parameters_of(rows);
  python.ranked = cases_of(benchmarks, parameters);
  python.unranked = cases_of(tests, parameters);

  Operator op = problem_named(folder.filename(), std::move(python));
  op.folder = folder;
  op.path = folder;
  op.files = std::move(files);
  op.summary = "GPU MODE's " + op.name;
  if (const YamlNode* description = task.find("description")) op.statement = description->text;
  op.interface = "def custom_kernel(data): ...  # returns the output";
  op.variants = {"default"};
  op.parameters = parameters;
  return op;
}

std::vector<Operator> read_competition(const fs::path& file, bool native) {
  std::vector<Operator> problems;
  const YamlNode competition = load_yaml(file);
  for (const YamlNode* problem : competition.at("problems").items()) {
    const fs::path folder = file.parent_path() / problem->at("directory").scalar();
    if (!fs::exists(folder / "task.yml")) problem->fail(folder.string() + " has no task.yml");
    problems.push_back(read_gpu_mode(folder, native));
  }
  return problems;
}

}  // namespace

std::vector<Operator> read_problems(const fs::path& path, bool native) {
  std::error_code failure;
  if (!fs::exists(path, failure)) throw InputError(path.string() + ": there is no such file or folder");
  if (!fs::is_directory(path)) {
    const fs::path folder = fs::absolute(path).parent_path();
    const std::string extension = lowercase(path.extension().string());
    if ((path.filename() == "task.yml" || path.filename() == "reference.py") && fs::exists(folder / "task.yml"))
      return {read_gpu_mode(folder, native)};
    if (extension == ".yaml" || extension == ".yml") return read_competition(path, native);
    return {read_kernelbench(path, native)};
  }
  if (fs::exists(path / "task.yml")) return {read_gpu_mode(path, native)};
  std::vector<Operator> problems;
  for (const fs::path& child : visible_children(path)) {
    const std::string name = lowercase(child.filename().string());
    const bool holds_problems =
        fs::is_directory(child)
            ? fs::exists(child / "task.yml", failure) || name.starts_with("level") || name == "kernelbench"
            : name.ends_with(".py") && is_kernelbench_text(decode(read_if_present(child)));
    if (holds_problems) std::ranges::move(read_problems(child, native), std::back_inserter(problems));
  }
  return problems;
}

Operator read_one_problem(const fs::path& path, bool native) {
  if (fs::exists(path / "operator.yaml")) return read_own_operator(path);
  std::vector<Operator> problems = read_problems(path, native);
  if (problems.size() != 1)
    throw InputError(fmt::format("{} holds {} problems; name a KernelBench file or a GPU MODE folder",
                                 path.string(), problems.size()));
  return std::move(problems.front());
}

}  // namespace opjudge
