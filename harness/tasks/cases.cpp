// Reads lists of cases, in which every list of values multiplies out.
#include "harness/tasks/cases.hpp"

#include <fmt/format.h>

#include <limits>
#include <set>

#include "base/quantity.hpp"
#include "datasets/npy/npy.hpp"
#include "harness/backends/backend.hpp"

namespace opjudge {
namespace {

std::vector<const YamlNode*> values_of(const YamlNode& node) {
  std::vector<const YamlNode*> values = node.items();
  if (values.empty()) node.fail(fmt::format("'{}' has no value", node.key));
  return values;
}

// A size is a number, or the name of an earlier size: {m: [512, 1024], n: m}.
std::int64_t read_size(const YamlNode& node, const ParameterSpec& spec, const Case& so_far) {
  const auto earlier = std::ranges::find(so_far.parameters, lowercase(trim(node.scalar())), &Parameter::name);
  const std::int64_t size =
      earlier != so_far.parameters.end() && earlier->word.empty() ? earlier->value : node.parse(parse_count);
  if (size < spec.at_least) node.fail(fmt::format("{} must be at least {}", spec.name, spec.at_least));
  if (size > std::numeric_limits<int>::max())
    node.fail(fmt::format("{} = {} is above 2^31 - 1, the most that an int holds", spec.name, size));
  if (size > spec.greatest) node.fail(fmt::format("{} must be at most {}", spec.name, spec.greatest));
  if (size % spec.multiple_of != 0)
    node.fail(fmt::format("{} must be a multiple of {}", spec.name, spec.multiple_of));
  if (!spec.at_most.empty() && size > so_far.at(spec.at_most).value) {
    node.fail(
        fmt::format("{} = {} is above {} = {}", spec.name, size, spec.at_most, so_far.at(spec.at_most).value));
  }
  return size;
}

std::vector<Parameter> read_values(const YamlNode& row, const ParameterSpec& spec, const Case& so_far) {
  std::vector<Parameter> values;
  if (spec.choices.empty()) {
    for (const YamlNode* item : values_of(row.at(spec.name)))
      values.push_back({spec.name, read_size(*item, spec, so_far), ""});
    return values;
  }
  const YamlNode* node = row.find(spec.name);
  if (node != nullptr) values_of(*node);
  for (const std::string& word : node != nullptr ? node->choices(spec.name, spec.choices) : spec.choices) {
    values.push_back({spec.name, std::ranges::find(spec.choices, word) - spec.choices.begin(), word});
  }
  return values;
}

std::string read_data_file(const YamlNode& node, const DataFileSink& data_files) {
  node.allow_keys({"npy"});
  const YamlNode& file = node.at("npy");
  std::string name = "npy:" + printable(file.scalar());
  if (data_files.files.contains(name)) return name;
  const fs::path path = data_files.catalogue.locate(file.file->parent_path() / file.text, file.text);
  data_files.files[name] = {fs::absolute(path),
                            file.parse([&](const std::string&) { return digest_of_values(load_npy(path)); })};
  return name;
}

Strings read_datasets(const YamlNode& row, const Operator& op, const Strings& default_datasets,
                      const DataFileSink* data_files) {
  const YamlNode* node = row.find("dataset");
  if (node == nullptr) return default_datasets;
  Strings datasets;
  for (const YamlNode* item : values_of(*node)) {
    const bool is_file = item->kind == YamlNode::Kind::map && data_files != nullptr;
    datasets.push_back(is_file ? read_data_file(*item, *data_files) : item->choice("dataset", op.known_datasets()));
  }
  return datasets;
}

Strings read_filter(const YamlNode& row, const char* key, const char* what, const Strings& known) {
  const YamlNode* node = row.find(key);
  if (node != nullptr) values_of(*node);
  return node != nullptr ? node->choices(what, known) : Strings{};
}

void limit_count(const YamlNode& row, std::size_t count) {
  if (count > most_cases)
    row.fail(fmt::format("this makes more than {} cases, the most that one operator may have", most_cases));
}

// Only their parameters count, here and below.
std::vector<Case> every_combination(const YamlNode& row, const Operator& op) {
  std::vector<Case> partial(1);
  for (const ParameterSpec& spec : op.parameters) {
    std::vector<Case> longer;
    for (const Case& so_far : partial) {
      for (Parameter& value : read_values(row, spec, so_far)) {
        longer.emplace_back(so_far).parameters.push_back(std::move(value));
        limit_count(row, longer.size());
      }
    }
    partial = std::move(longer);
  }
  return partial;
}

// Those of a problem's own cases that have one of the row's values for each parameter that it names.
std::vector<Case> chosen_among(const Problem& problem, const YamlNode& row, const Operator& op) {
  std::vector<Case> chosen = problem.ranked;
  chosen.insert(chosen.end(), problem.unranked.begin(), problem.unranked.end());
  Strings named;
  for (const ParameterSpec& spec : op.parameters) {
    if (row.find(spec.name) == nullptr) continue;
    std::vector<Case> fewer;
    for (const Parameter& value : read_values(row, spec, {})) {
      const std::size_t before = fewer.size();
      std::ranges::copy_if(chosen, std::back_inserter(fewer),
                           [&](const Case& subject) { return subject.at(spec.name).value == value.value; });
      if (fewer.size() > before) continue;
      row.at(spec.name).fail(
          fmt::format("{} has no case with {}={}{}; its cases are fixed, and the command list shows them", op.name,
                      spec.name, value.word.empty() ? std::to_string(value.value) : value.word,
                      named.empty() ? "" : " for that " + join(named, " and ")));
    }
    chosen = std::move(fewer);
    named.push_back(spec.name);
  }
  return chosen;
}

void read_row(const YamlNode& row, const Operator& op, const Strings& default_datasets,
              const DataFileSink* data_files, std::vector<ListedCase>& cases) {
  Strings keys;
  for (const ParameterSpec& spec : op.parameters) keys.push_back(spec.name);
  keys.insert(keys.end(), {"dataset", "backends", "variants"});
  row.allow_keys(keys);

  const std::vector<Case> partial =
      op.problem && op.problem->has_fixed_cases ? chosen_among(*op.problem, row, op) : every_combination(row, op);
  const Strings datasets = read_datasets(row, op, default_datasets, data_files);
  const Strings backends = read_filter(row, "backends", "back end", backend_names());
  const Strings variants = read_filter(row, "variants", "variant", op.variants);
  limit_count(row, cases.size() + partial.size() * datasets.size());
  for (const Case& subject : partial) {
    for (const std::string& dataset : datasets)
      cases.push_back({{subject.parameters, dataset}, backends, variants});
  }
}

}  // namespace

std::int64_t read_size_bound(const YamlNode& node) {
  const std::int64_t bound = node.parse(parse_count);
  if (bound < 1 || bound > std::numeric_limits<int>::max())
    node.fail(fmt::format("'{}' must be 1 to 2^31 - 1", node.key));
  return bound;
}

std::vector<ListedCase> read_cases(const YamlNode& rows, const Operator& op, const Strings& default_datasets,
                                   const DataFileSink* data_files) {
  std::vector<ListedCase> cases;
  for (const YamlNode* row : values_of(rows)) read_row(*row, op, default_datasets, data_files, cases);
  return cases;
}

std::vector<Case> cases_for(const std::vector<ListedCase>& cases, const std::string& backend,
                            const std::string& variant) {
  std::vector<Case> result;
  std::set<std::string> seen;
  for (const auto& [subject, backends, variants] : cases) {
    const bool applies =
        (backends.empty() || contains(backends, backend)) && (variants.empty() || contains(variants, variant));
    if (applies && seen.insert(subject.label()).second) result.push_back(subject);
  }
  return result;
}

}  // namespace opjudge
