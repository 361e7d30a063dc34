// Reads the YAML that opjudge wrote itself, many times as fast as yaml-cpp does. A results folder that has lost its
// index, as any copy of one has, may hold tens of thousands of such files.
#pragma once

#include <optional>

#include "base/yaml_input.hpp"

namespace opjudge {

// The tree that parse_yaml gives, if the text is laid out as to_yaml does it and is within the bounds.
std::optional<YamlNode> try_own_yaml(std::string_view text, const fs::path& name, const YamlBounds& bounds);

// Any other text, such as an edited or damaged file's, is left to parse_yaml.
inline YamlNode parse_own_yaml(std::string_view text, const fs::path& name, const YamlBounds& bounds = {}) {
  std::optional<YamlNode> root = try_own_yaml(text, name, bounds);
  return root ? std::move(*root) : parse_yaml(text, name, bounds);
}

}  // namespace opjudge
