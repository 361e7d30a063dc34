// Reads and describes the rules for an operator's entries, field by field.
#include "harness/contest/entry_rules.hpp"

#include <nlohmann/json.hpp>

#include "base/errors.hpp"

namespace opjudge {
namespace {

template <named_enum Enum>
void read_rule(const YamlNode& node, Enum& value) {
  value = enum_named<Enum>(node.choice("value of " + node.key, enum_names<Enum>())).value();
}

// In the enum's order, so that the order in a file changes nothing.
template <named_enum Enum>
void read_rule(const YamlNode& node, std::vector<Enum>& values) {
  values.clear();
  for (const std::string& name : node.choices("value of " + node.key, enum_names<Enum>()))
    values.push_back(enum_named<Enum>(name).value());
  std::ranges::sort(values);
}

template <named_enum Enum>
Strings unusual_names(Enum value) {
  return value == Enum{} ? Strings{} : Strings{name_of(value)};
}

template <named_enum Enum>
Strings unusual_names(const std::vector<Enum>& values) {
  Strings names(values.size());
  std::ranges::transform(values, names.begin(), name_of<Enum>);
  return names;
}

}  // namespace

Strings EntryRules::forbidden_names() const { return unusual_names(forbidden); }

Strings with_keys_of_entry_rules(Strings keys) {
  const EntryRules any;
  for_each_field(any, [&](const auto& field, const auto& /*value*/) { keys.emplace_back(field.key); });
  return keys;
}

void read_entry_rules(const YamlNode& map, EntryRules& rules) {
  for_each_field(rules, [&](const auto& field, auto& value) {
    if (const YamlNode* node = map.find(field.key)) read_rule(*node, value);
  });
}

void read_access(const YamlNode& map, const fs::path& folder, EntryRules& rules) {
  if (const YamlNode* paths = map.find("readable")) {
    for (const std::string& path : paths->scalars())
      rules.readable.push_back(fs::absolute(folder / with_home(path)).lexically_normal());
  }
  if (const YamlNode* names = map.find("environment")) {
    for (const YamlNode* name : names->items()) rules.environment.push_back(name->parse(parse_variable_name));
  }
}

std::string parse_variable_name(const std::string& text) {
  if (!is_identifier(text))
    throw InputError("'" + shorten(text, 40) +
                     "' is not a variable's name; its value is the one that opjudge is given");
  return text;
}

std::string with_home(const std::string& path) {
  const char* home = std::getenv("HOME");
  return path.starts_with("~/") && home != nullptr ? home + path.substr(1) : path;
}

Strings describe_entry_rules(const EntryRules& rules) {
  Strings lines;
  for_each_field(rules, [&](const auto& field, const auto& value) {
    for (const std::string& name : unusual_names(value)) lines.push_back(field.key + (" " + name));
  });
  return lines;
}

void apply_entry_rules(const Strings& lines, EntryRules& rules) {
  nlohmann::json map = nlohmann::json::object();
  for (const std::string& line : lines) {
    const Strings words = split(line, ' ');
    map[words.front()].push_back(words.back());
  }
  for (nlohmann::json& values : map) {
    if (values.size() == 1) values = nlohmann::json(values.front());
  }
  read_entry_rules(parse_yaml(map.dump(), "the rules for entries"), rules);
}

}  // namespace opjudge
