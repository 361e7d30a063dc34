// Reads operator.yaml.
#include "harness/tasks/operator.hpp"

#include <opjudge/call.hpp>

#include "base/sha256.hpp"
#include "harness/languages/sources/sources.hpp"
#include "harness/sandbox/process/layout.hpp"
#include "harness/tasks/cases.hpp"
#include "harness/tasks/problems.hpp"

namespace opjudge {
namespace {

// Names from this file end up in C++ source and as keys of entries.
std::string identifier(const YamlNode& place, const std::string& text) {
  if (!is_identifier(text)) {
    place.fail("'" + shorten(text, 80) +
               "' must be made of letters, digits and underscores, and not begin with a digit");
  }
  return text;
}

Strings identifiers(const YamlNode& list) {
  Strings names;
  for (const YamlNode* item : list.items()) {
    if (contains(names, item->scalar())) item->fail("'" + item->text + "' is repeated");
    names.push_back(identifier(*item, item->scalar()));
  }
  if (names.empty()) list.fail("'" + list.key + "' must name at least one");
  return names;
}

void read_bounds(const YamlNode& map, const Strings& earlier_sizes, ParameterSpec& size) {
  map.allow_keys({"at_least", "at_most", "multiple_of"});
  if (const YamlNode* least = map.find("at_least")) size.at_least = read_size_bound(*least);
  if (const YamlNode* unit = map.find("multiple_of")) size.multiple_of = read_size_bound(*unit);
  const YamlNode* most = map.find("at_most");
  if (most != nullptr && is_identifier(most->scalar())) {
    size.at_most = most->choice("earlier size", earlier_sizes);
  } else if (most != nullptr) {
    size.greatest = read_size_bound(*most);
  }
  if (size.greatest - size.greatest % size.multiple_of < size.at_least) map.fail("no size is within these bounds");
}

std::vector<ParameterSpec> read_parameters(const YamlNode& map) {
  const Strings taken{"dataset",    "backends", "variants", "time_us",        "reference_us",   "floor_us",
                      "throughput", "samples",  "noise",    "tolerance_used", "second_clock_us"};
  std::vector<ParameterSpec> parameters;
  Strings sizes;
  for (const YamlNode& node : map.entries()) {
    if (contains(taken, node.key)) node.fail("a parameter cannot be named '" + node.key + "'");
    ParameterSpec& parameter = parameters.emplace_back(ParameterSpec{identifier(node, node.key)});
    if (node.kind == YamlNode::Kind::list) {
      parameter.choices = identifiers(node);
      continue;
    }
    if (node.kind == YamlNode::Kind::map) {
      read_bounds(node, sizes, parameter);
    } else {
      node.choice("kind of parameter", {"size"});
    }
    sizes.push_back(node.key);
  }
  if (parameters.empty() || parameters.size() > max_arguments) map.fail("an operator has 1 to 8 parameters");
  return parameters;
}

bool is_in_python(const fs::path& folder) {
  return fs::exists(folder / "reference.py") && !fs::exists(folder / "plugin.cpp");
}

bool has_python_outside_operators(const fs::path& folder, int depth = 3) {
  return depth > 0 && std::ranges::any_of(visible_children(folder), [&](const fs::path& child) {
           if (fs::exists(child / "operator.yaml")) return false;
           return extension_of(child) == ".py" || has_python_outside_operators(child, depth - 1);
         });
}

// An operator in Python may leave these keys out.
void add_usual_keys(YamlNode& root, const fs::path& folder, bool takes_cpp) {
  const std::string name = lowercase(folder.filename().string());
  const auto add = [&](const char* key, const std::string& text) {
    if (root.find(key) == nullptr)
      root.children.push_back({.kind = YamlNode::Kind::scalar, .file = root.file, .key = key, .text = text});
  };
  add("summary", name);
  add("statement", root.at("summary").scalar());
  add("interface", takes_cpp
                       ? "// In C++ and CUDA, write the class " + root.at("class").scalar() +
                             ". This adapter calls it:\n" + read_file(folder / "adapter.hpp")
                       : "def " + name + "(...): ...  # the inputs in the order of reference.py, then the outputs");
  add("variants", "f32");
  add("datasets", "default");
  add("drawn", "true");
  if (!takes_cpp) add("class", "None");
}

Operator read_operator(const fs::path& folder, bool built_in) {
  YamlNode root = load_yaml(folder / "operator.yaml");
  check_format(root);
  std::optional<PythonOperator> python;
  const bool takes_cpp = fs::exists(folder / "adapter.hpp");
  if (is_in_python(folder)) {
    root.entries();  // fails unless it is a map
    root.kind = YamlNode::Kind::map;
    python = read_own_python_operator(folder);
    add_usual_keys(root, folder, takes_cpp);
  }
  root.allow_keys({"format", "summary", "class", "unit", "variants", "optional_variants", "interface", "statement",
                   "parameters", "datasets", "optional_datasets", "tolerance", "unranked", "drawn", "cases",
                   "baseline"});
  Operator result{.name = identifier(root, lowercase(folder.filename().string())),
                  .folder = folder,
                  .summary = root.at("summary").scalar(),
                  .statement = root.at("statement").scalar(),
                  .interface = root.at("interface").scalar(),
                  .class_name = identifier(root.at("class"), root.at("class").scalar()),
                  .unit = root.find("unit") != nullptr ? root.at("unit").scalar() : "G elements/s",
                  .variants = identifiers(root.at("variants")),
                  .parameters = read_parameters(root.at("parameters")),
                  .datasets = identifiers(root.at("datasets"))};
  if (!python || root.find("unranked") != nullptr) result.unranked = root.at("unranked");
  if (python) {
    result.tolerance["relative"] = 1e-4;
    result.has_floor = defines_cost(*python);
  }
  if (!takes_cpp) result.languages = {"python"};
  if (const YamlNode* optional = root.find("optional_datasets")) result.optional_datasets = identifiers(*optional);
  if (const YamlNode* optional = root.find("optional_variants")) {
    for (const std::string& name : result.optional_variants = identifiers(*optional)) {
      if (contains(result.variants, name)) optional->fail("'" + name + "' is under 'variants' too");
      result.variants.push_back(name);
    }
  }
  if (const YamlNode* baseline = root.find("baseline")) result.baseline = *baseline;
  if (const YamlNode* tolerance = root.find("tolerance")) {
    for (const YamlNode& node : tolerance->entries()) result.tolerance[node.key] = node.parse(parse_number);
  }
  if (const YamlNode* drawn = root.find("drawn")) result.draw_plan = read_draw_plan(*drawn, result);
  result.built_in = built_in;
  if (!built_in) {
    result.path = folder;
    result.cases = root.at("cases");
    for (const fs::path& file : visible_children(folder)) {
      if (file.stem() == "default") result.reference_digest += sha256_hex(read_if_present(file));
    }
    const auto digest = [&](const char* file) { return collect_sources(folder / file, mebibytes(16)).digest(); };
    result.digest =
        sha256_of_parts({python ? python->digest() : digest("plugin.cpp"), takes_cpp ? digest("adapter.hpp") : ""});
  }
  result.python = std::move(python);
  return result;
}

}  // namespace

bool is_identifier(std::string_view text) {
  const auto word_character = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  return !text.empty() && std::isdigit(static_cast<unsigned char>(text[0])) == 0 &&
         std::ranges::all_of(text, word_character);
}

void check_format(const YamlNode& root) {
  const YamlNode* format = root.find("format");
  if (format != nullptr && trim(format->scalar()) != "1") {
    format->fail("the file has format " + shorten(format->text, 20) + ", and this opjudge reads format 1");
  }
}

Strings Operator::all_datasets() const {
  Strings all = datasets;
  all.insert(all.end(), optional_datasets.begin(), optional_datasets.end());
  return all;
}

Strings Operator::known_datasets() const {
  Strings known = all_datasets();
  if (!draw_plan) return known;
  for (const auto& [dataset, enabler] : draw_plan->datasets) known.push_back(dataset);
  return known;
}

Catalogue::Catalogue() {
  for (const fs::path& folder : visible_children(layout::share() / "operators")) {
    operators_.push_back(read_operator(folder, true));
  }
}

Operator read_own_operator(const fs::path& folder) {
  const fs::path place = fs::canonical(folder);
  for (const char* file : {"plugin.cpp", "adapter.hpp"}) {
    if (!is_in_python(place) && !fs::exists(place / file))
      throw InputError(folder.string() + ": an operator's folder needs " + file + ", or else reference.py");
  }
  return read_operator(place, false);
}

std::vector<Operator> Catalogue::read_operators(const fs::path& path) const {
  const bool is_one = fs::exists(path / "operator.yaml");
  const std::vector<fs::path> children = is_one ? std::vector{path} : visible_children(path);
  // Listing problems takes Python, which a folder of operators must not need.
  const bool has_operators =
      std::ranges::any_of(children, [](const fs::path& child) { return fs::exists(child / "operator.yaml"); });
  const bool may_have_problems = !has_operators || (!is_one && has_python_outside_operators(path));
  std::vector<Operator> found =
      may_have_problems ? read_problems(path, problem_options()) : std::vector<Operator>{};
  for (const fs::path& child : children) {
    if (!fs::exists(child / "operator.yaml")) continue;
    if (const Operator* known = find(fs::canonical(child).filename().string()); known != nullptr && known->built_in)
      throw InputError(child.string() + ": there is already an operator named " + known->name);
    found.push_back(read_own_operator(child));
  }
  if (found.empty()) {
    throw InputError(path.string() +
                     ": there is no operator.yaml in it or in a folder directly inside it, and no problem");
  }
  return found;
}

bool Catalogue::takes_copy_of(const fs::path& path) const {
  std::error_code absent;
  return copies_.use == UseOfCopies::always || !fs::exists(path, absent);
}

Catalogue::Input& Catalogue::input_named(Input::Kind kind, const std::string& name, const fs::path& path) {
  const Input input{kind, name, fs::absolute(path).lexically_normal()};
  const auto known = std::ranges::find_if(inputs_, [&](const Input& other) {
    return other.kind == kind && other.name == name && other.path == input.path;
  });
  return known != inputs_.end() ? *known : inputs_.emplace_back(input);
}

void Catalogue::add(const fs::path& path, const std::string& name) {
  const std::string key = printable(name.empty() ? fs::absolute(path).string() : name);
  const bool takes_copies = has_copies_of(key) && takes_copy_of(path);
  std::vector<const Operator*> added;
  for (const fs::path& place : takes_copies ? copies_.of_operators.at(key) : std::vector{path}) {
    for (Operator& op : read_operators(place)) {
      // One that the command line has named takes the place of its copy.
      const Operator* known = takes_copies ? find(op.name) : nullptr;
      added.push_back(known != nullptr ? known : &add(std::move(op)));
    }
  }
  input_named(Input::Kind::operators, key, path).operators = std::move(added);
}

void Catalogue::add_copies_of_operators() {
  for (const auto& [name, copies] : copies_.of_operators) add(name, name);
}

fs::path Catalogue::locate(const fs::path& path, const std::string& name) {
  const auto copies = copies_.of_files.find(printable(name));
  fs::path file = copies != copies_.of_files.end() && takes_copy_of(path) ? copies->second.back() : path;
  input_named(Input::Kind::file, printable(name), file);
  return file;
}

const Operator& Catalogue::add(Operator op) {
  const Operator* known = find(op.name);
  if (known == nullptr) return operators_.emplace_back(std::move(op));
  if (known->folder == op.folder) return *known;
  throw InputError(op.folder.string() + ": there is already an operator named " + known->name);
}

void Catalogue::choose_problem_rules(const std::string& name) {
  if (problem_rules_.empty()) problem_rules_ = name;
}

void Catalogue::choose_interpreter(const std::string& name) {
  if (interpreter_.empty()) interpreter_ = name;
}

Strings Catalogue::names() const {
  Strings result;
  for (const Operator& known : operators_) result.push_back(known.name);
  return result;
}

const Operator* Catalogue::find(std::string_view name) const {
  const auto found = std::ranges::find(operators_, lowercase(name), &Operator::name);
  return found == operators_.end() ? nullptr : &*found;
}

const Operator& Catalogue::at(std::string_view name) const {
  const Operator* found = find(name);
  if (found == nullptr) throw InputError(unknown_name("operator", name, names()));
  return *found;
}

}  // namespace opjudge
