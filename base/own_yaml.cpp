// Reads the YAML that opjudge wrote itself: blocks indented by two, one-line collections and double-quoted strings.
#include "base/own_yaml.hpp"

namespace opjudge {
namespace {

// Each function fills in its node, and returns false at anything that to_yaml does not write.
class OwnYamlReader {
  using Kind = YamlNode::Kind;

 public:
  OwnYamlReader(std::string_view text, const fs::path& name, const YamlBounds& bounds)
      : rest_(text), file_(std::make_shared<const fs::path>(name)), bounds_(bounds) {}

  bool read(YamlNode& root) {
    root.file = file_;
    return block_map(root, 0) && rest_.empty() && spent_ < bounds_.nodes;
  }

 private:
  static constexpr std::size_t most_keys = 64;  // each is compared with those before it

  static bool is_letter(char c) { return c >= 'a' && c <= 'z'; }
  static bool is_digit(char c) { return c >= '0' && c <= '9'; }

  bool take(std::string_view expected) {
    if (!rest_.starts_with(expected)) return false;
    rest_.remove_prefix(expected.size());
    return true;
  }

  template <class Fits>
  std::string_view take_while(Fits fits) {
    std::size_t length = 0;
    while (length < rest_.size() && fits(rest_[length])) ++length;
    const std::string_view taken = rest_.substr(0, length);
    rest_.remove_prefix(length);
    return taken;
  }

  bool take_line_end() {
    ++line_;
    return take("\n");
  }

  bool take_indent(std::size_t depth) {
    if (rest_.find_first_not_of(' ') != 2 * depth) return false;
    rest_.remove_prefix(2 * depth);
    return true;
  }

  bool begin(YamlNode& node, Kind kind, std::size_t depth) const {
    node.kind = kind;
    if (kind == Kind::map) node.children.reserve(16);
    return depth < bounds_.depth && spent_ < bounds_.nodes;
  }

  YamlNode& add_child(YamlNode& parent) {
    spent_ += 2;  // it may have a key
    YamlNode& child = parent.children.emplace_back();
    child.file = file_;
    child.line = line_;
    return child;
  }

  // Adds a child that has no value yet.
  bool key(YamlNode& map) {
    const std::string_view name = take_while([](char c) { return is_letter(c) || is_digit(c) || c == '_'; });
    if (name.empty() || name.size() >= 64 || !is_letter(name[0]) || name == "null" ||
        map.children.size() == most_keys || map.find(name) != nullptr)
      return false;
    add_child(map).key = name;
    return take(":");
  }

  bool quoted(YamlNode& node) {
    node.quoted = true;
    for (;;) {
      node.text += take_while([](char c) { return c != '"' && c != '\\' && static_cast<unsigned char>(c) >= ' '; });
      if (take("\"")) break;
      if (!take("\\") || !(rest_.starts_with('"') || rest_.starts_with('\\'))) return false;
      node.text += rest_[0];
      rest_.remove_prefix(1);
    }
    spent_ += node.text.size() / 64;
    return true;
  }

  bool scalar(YamlNode& node) {
    node.kind = Kind::scalar;
    if (take("\"")) return quoted(node);
    const std::string_view word =
        take_while([](char c) { return is_digit(c) || is_letter(c) || c == '.' || c == '+' || c == '-'; });
    if (word == "null") {
      node.kind = Kind::null;
      return true;
    }
    node.text = word;
    const std::string_view digits = word.substr(word.starts_with('-') ? 1 : 0);
    return word == "true" || word == "false" || (!digits.empty() && digits.size() < 60 && is_digit(digits[0]));
  }

  bool on_one_line(YamlNode& node, std::size_t depth) {
    const bool is_map = take("{");
    if (!is_map && !take("[")) return scalar(node) && take_line_end();
    if (!begin(node, is_map ? Kind::map : Kind::list, depth)) return false;
    while (!take(is_map ? "}" : "]")) {
      if (spent_ >= bounds_.nodes || (!node.children.empty() && !take(", "))) return false;
      if (is_map ? !key(node) || !take(" ") || !scalar(node.children.back()) : !scalar(add_child(node)))
        return false;
    }
    return take_line_end();
  }

  // Both begin after the indentation of their first line.
  bool block_map(YamlNode& map, std::size_t depth) {
    do {
      if (!begin(map, Kind::map, depth) || !key(map)) return false;
      YamlNode& value = map.children.back();
      const bool is_read =
          take(" ") ? on_one_line(value, depth + 1)
                    : take_line_end() && take_indent(depth + 1) &&
                          (rest_.starts_with('-') ? block_list(value, depth + 1) : block_map(value, depth + 1));
      if (!is_read) return false;
    } while (take_indent(depth));
    return true;
  }

  bool block_list(YamlNode& list, std::size_t depth) {
    do {
      if (!begin(list, Kind::list, depth) || !take("- ")) return false;
      YamlNode& item = add_child(list);
      if (!(!rest_.empty() && is_letter(rest_[0]) ? block_map(item, depth + 1) : on_one_line(item, depth + 1)))
        return false;
    } while (take_indent(depth));
    return true;
  }

  std::string_view rest_;
  std::shared_ptr<const fs::path> file_;
  const YamlBounds& bounds_;
  int line_ = 1;
  std::size_t spent_ = 1;  // never less than what parse_yaml counts
};

}  // namespace

std::optional<YamlNode> try_own_yaml(std::string_view text, const fs::path& name, const YamlBounds& bounds) {
  YamlNode root;
  if (!is_utf8(text) || !OwnYamlReader(text, name, bounds).read(root)) return std::nullopt;
  return root;
}

}  // namespace opjudge
