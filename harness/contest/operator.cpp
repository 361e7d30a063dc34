// Reads operator.yaml.
#include "harness/contest/operator.hpp"

#include <opjudge/call.hpp>

#include "base/sha256.hpp"
#include "harness/contest/cases.hpp"
#include "harness/process/layout.hpp"
#include "harness/sources/sources.hpp"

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

Operator read_operator(const fs::path& folder, bool built_in) {
  const YamlNode root = load_yaml(folder / "operator.yaml");
  check_format(root);
  root.allow_keys({"format", "summary", "class", "unit", "variants", "interface", "statement", "parameters",
                   "datasets", "optional_datasets", "tolerance", "unranked", "drawn", "cases", "baseline"});
  Operator result{.name = identifier(root, lowercase(folder.filename().string())),
                  .folder = folder,
                  .summary = root.at("summary").scalar(),
                  .statement = root.at("statement").scalar(),
                  .interface = root.at("interface").scalar(),
                  .class_name = identifier(root.at("class"), root.at("class").scalar()),
                  .unit = root.find("unit") != nullptr ? root.at("unit").scalar() : "G elements/s",
                  .variants = identifiers(root.at("variants")),
                  .parameters = read_parameters(root.at("parameters")),
                  .datasets = identifiers(root.at("datasets")),
                  .unranked = root.at("unranked")};
  if (const YamlNode* optional = root.find("optional_datasets")) result.optional_datasets = identifiers(*optional);
  if (const YamlNode* baseline = root.find("baseline")) result.baseline = *baseline;
  if (const YamlNode* tolerance = root.find("tolerance")) {
    for (const YamlNode& node : tolerance->entries()) result.tolerance[node.key] = node.parse(parse_number);
  }
  if (const YamlNode* drawn = root.find("drawn")) result.draw_plan = read_draw_plan(*drawn, result);
  result.built_in = built_in;
  if (!built_in) {
    result.cases = root.at("cases");
    const auto digest = [&](const char* file) { return collect_sources(folder / file, mebibytes(16)).digest(); };
    result.digest = sha256_of_parts({digest("plugin.cpp"), digest("adapter.hpp")});
  }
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

void Catalogue::add(const fs::path& folder) {
  std::vector<fs::path> folders =
      fs::exists(folder / "operator.yaml") ? std::vector{folder} : visible_children(folder);
  std::erase_if(folders, [](const fs::path& child) { return !fs::exists(child / "operator.yaml"); });
  if (folders.empty())
    throw InputError(folder.string() + ": there is no operator.yaml in it or in a folder directly inside it");
  for (const fs::path& child : folders) {
    const fs::path place = fs::canonical(child);
    if (const Operator* known = find(place.filename().string())) {
      if (known->folder == place) continue;
      throw InputError(child.string() + ": there is already an operator named " + known->name);
    }
    for (const char* file : {"plugin.cpp", "adapter.hpp"}) {
      if (!fs::exists(place / file)) throw InputError(child.string() + ": an operator's folder needs " + file);
    }
    operators_.push_back(read_operator(place, false));
  }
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
