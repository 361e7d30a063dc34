// --case: narrows an operator's rules to some of its cases.
#include "harness/contest/case_filter.hpp"

#include <fmt/format.h>

#include <utility>

namespace opjudge {
namespace {

using Filter = std::map<std::string, std::string>;

// A data file's name may hold anything, so the dataset runs to the end unless another key follows.
Filter parse_filter(const std::string& text, const Operator& op) {
  Strings keys{"dataset"};
  for (const ParameterSpec& spec : op.parameters) keys.push_back(spec.name);
  const std::size_t own_data = text.find("dataset=npy:");
  Filter filter;
  if (own_data != text.npos) filter["dataset"] = text.substr(text.find('=', own_data) + 1);
  for (const std::string& part : split(replace_all(text.substr(0, own_data), ",", " "), ' ')) {
    const std::size_t equals = part.find('=');
    if (part.empty()) continue;
    if (equals == part.npos)
      throw InputError(fmt::format("'{}' is not like n=1M; give --case again for another value", part));
    const std::string key = lowercase(part.substr(0, equals));
    if (!contains(keys, key)) throw InputError(unknown_name("parameter", key, keys));
    filter[key] = part.substr(equals + 1);
  }
  return filter;
}

std::vector<ListedCase> matching(const std::vector<ListedCase>& cases, const Filter& filter,
                                 const std::string& backend) {
  std::vector<ListedCase> found;
  std::ranges::copy_if(cases, std::back_inserter(found), [&](const ListedCase& listed) {
    return (listed.backends.empty() || contains(listed.backends, backend)) &&
           std::ranges::all_of(filter, [&](const auto& wish) {
             if (wish.first == "dataset") return lowercase(listed.subject.dataset) == lowercase(wish.second);
             const Parameter& parameter = listed.subject.at(wish.first);
             return parameter.word.empty() ? parameter.value == parse_count(wish.second)
                                           : lowercase(parameter.word) == lowercase(wish.second);
           });
  });
  return found;
}

// The smaller suites have only some of them.
std::vector<ListedCase> cases_of_problem(const Operator& op) {
  std::vector<ListedCase> cases;
  for (const Case& subject : op.problem ? op.problem->ranked : std::vector<Case>{}) cases.push_back({subject});
  return cases;
}

std::vector<ListedCase> spelled_out(const Filter& filter, const OperatorRules& rules) {
  const Operator& op = *rules.op;
  const bool has_fixed_cases = op.problem && op.problem->has_fixed_cases;
  if (!has_fixed_cases && std::ranges::any_of(op.parameters, [&](const ParameterSpec& spec) {
        return spec.choices.empty() && !filter.contains(spec.name);
      }))
    return {};
  YamlNode row{.kind = YamlNode::Kind::map, .file = std::make_shared<fs::path>("")};
  std::string dataset = rules.datasets.front();
  for (const auto& [key, value] : filter) {
    if (key == "dataset" && rules.data_files.contains(value)) {
      dataset = value;
    } else {
      row.children.push_back({.kind = YamlNode::Kind::scalar, .file = row.file, .key = key, .text = value});
    }
  }
  try {
    return read_cases(row, op, {dataset});
  } catch (const InputError& error) {
    throw InputError(std::string(error.what()).substr(std::string_view(":1: ").size()));
  }
}

}  // namespace

OperatorRules narrowed(OperatorRules rules, const Strings& filters, const std::string& backend) {
  if (filters.empty()) return rules;
  std::vector<ListedCase> chosen;
  for (const std::string& text : filters) {
    const Filter filter = parse_filter(text, *rules.op);
    std::vector<ListedCase> found = matching(rules.ranked, filter, backend);
    if (found.empty()) found = matching(cases_of_problem(*rules.op), filter, backend);
    if (found.empty()) found = spelled_out(filter, rules);
    if (found.empty()) found = matching(rules.unranked, filter, backend);
    if (found.empty()) throw InputError(fmt::format("no case has '{}'; give every size to make one", text));
    chosen.insert(chosen.end(), found.begin(), found.end());
  }
  rules.unranked = std::move(chosen);
  return only_unranked(std::move(rules));
}

OperatorRules only_unranked(OperatorRules rules) {
  if (rules.replaced.empty()) rules.replaced = rules.ranked;
  if (!rules.unranked.empty() || !rules.op->problem) rules.ranked = std::exchange(rules.unranked, {});
  rules.datasets.clear();
  return rules;
}

}  // namespace opjudge
