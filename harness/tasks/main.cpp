// Prints a YAML file's tree as JSON, for opjudge_tasks/yaml_file.py. Usage: read_yaml FILE.
#include <iostream>
#include <nlohmann/json.hpp>

#include "base/yaml_input.hpp"

namespace {

nlohmann::json json_of(const opjudge::YamlNode& node) {
  constexpr std::array kinds{"null", "scalar", "list", "map"};
  nlohmann::json children = nlohmann::json::array();
  for (const opjudge::YamlNode& child : node.children) children.push_back(json_of(child));
  return {{"line", node.line},        {"kind", kinds.at(static_cast<std::size_t>(node.kind))},
          {"key", node.key},          {"text", node.text},
          {"is_quoted", node.quoted}, {"children", children}};
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  try {
    std::cout
        << json_of(opjudge::load_yaml(argv[1])).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  } catch (const std::exception& mistake) {
    std::cerr << mistake.what();
    return 2;
  }
}
