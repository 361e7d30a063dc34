// YAML that people wrote, read within fixed bounds into a tree that knows its lines.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "base/errors.hpp"
#include "base/files.hpp"
#include "base/text.hpp"

namespace opjudge {

struct YamlBounds {
  std::size_t bytes = std::size_t{256} << 10U;
  std::size_t depth = 16;
  std::size_t nodes = 50'000;  // with aliases expanded
};

struct YamlNode {
  enum class Kind : unsigned char { null, scalar, list, map };

  Kind kind = Kind::null;
  bool quoted = false;
  std::shared_ptr<const fs::path> file;
  int line = 1;      // of the key, for a map's value that is not a scalar
  std::string key;   // in lower case, for a map's value
  std::string text;  // of a scalar
  std::vector<YamlNode> children;

  // Throws InputError as "file:line: cause".
  [[noreturn]] void fail(const std::string& cause) const;

  // These fail where the node is of another kind.
  const std::string& scalar() const;
  const std::vector<YamlNode>& entries() const;  // of a map; an empty value is an empty map
  const YamlNode* find(std::string_view name) const;
  const YamlNode& at(std::string_view name) const;
  void allow_keys(const Strings& known) const;

  // A list's items. A single value is a list of one.
  std::vector<const YamlNode*> items() const;
  Strings scalars() const;

  // The scalar, or each of the list's, spelled as in `known`, whatever its letter case.
  std::string choice(std::string_view what, const Strings& known) const;
  Strings choices(std::string_view what, const Strings& known) const;

  // parser(scalar()), with the place added to its complaint.
  template <class Parser>
  auto parse(Parser parser) const {
    const std::string& value = scalar();
    try {
      return parser(value);
    } catch (const InputError& error) {
      fail(error.what());
    }
  }
};

YamlNode parse_yaml(std::string_view bytes, const fs::path& name, const YamlBounds& bounds = {});
YamlNode load_yaml(const fs::path& path, const YamlBounds& bounds = {});

}  // namespace opjudge
