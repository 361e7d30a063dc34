// YAML that people wrote. yaml-cpp's own tree takes repeated keys, alias cycles and unclosed quotes, and ignores
// merge keys, so the tree is built here from its parser's events.
#include "base/yaml_input.hpp"

#include <fmt/format.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <map>
#include <set>
#include <sstream>

namespace opjudge {
namespace {

using Kind = YamlNode::Kind;

bool quote_is_closed(std::string_view text) {
  const char quote = text[0];
  for (std::size_t i = 1; i < text.size(); ++i) {
    const bool escape = quote == '"' ? text[i] == '\\' : text.substr(i, 2) == "''";
    if (escape) {
      ++i;
    } else if (text[i] == quote) {
      return true;
    }
  }
  return false;
}

class TreeBuilder final : public YAML::EventHandler {
 public:
  TreeBuilder(std::string_view text, const fs::path& name, const YamlBounds& bounds)
      : text_(text), bounds_(bounds), file_(std::make_shared<const fs::path>(name)), root_(place(1)) {}

  YamlNode place(int line, Kind kind = Kind::null) const {
    YamlNode node;
    node.kind = kind;
    node.file = file_;
    node.line = line;
    return node;
  }
  YamlNode take_root() { return std::move(root_); }
  int open_line() const { return open_.empty() ? 0 : open_.back().node.line; }

  void OnDocumentStart(const YAML::Mark&) override {}
  void OnDocumentEnd() override {}
  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    finish(start(mark, Kind::null), anchor, 1);
  }
  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const YamlNode here = place(mark.line + 1);
    const auto target = anchors_.find(anchor);
    if (target == anchors_.end()) here.fail("this alias refers to the value that contains it");
    spend(here, target->second.cost);
    if (open_.size() + depth_of(target->second.node) > bounds_.depth) too_deep(here);
    finish(target->second.node, YAML::NullAnchor, 0);
  }
  void OnScalar(const YAML::Mark& mark, const std::string&, YAML::anchor_t anchor,
                const std::string& value) override {
    YamlNode node = start(mark, Kind::scalar);
    const std::string_view source = text_.substr(std::min(static_cast<std::size_t>(mark.pos), text_.size()));
    node.quoted = source.starts_with('"') || source.starts_with('\'');
    if (node.quoted && !quote_is_closed(source)) node.fail("this quote is never closed");
    // Long text costs as several nodes, or aliases could multiply it without bound.
    const std::size_t extra = value.size() / 64;
    spend(node, extra);
    node.text = value;
    finish(std::move(node), anchor, 1 + extra);
  }
  void OnSequenceStart(const YAML::Mark& mark, const std::string&, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value) override {
    open(start(mark, Kind::list), anchor);
  }
  void OnMapStart(const YAML::Mark& mark, const std::string&, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value) override {
    open(start(mark, Kind::map), anchor);
  }
  void OnSequenceEnd() override { close(); }
  void OnMapEnd() override { close(); }

 private:
  struct Open {
    YamlNode node;
    YAML::anchor_t anchor;
    std::size_t spent_before;
  };
  struct Anchored {
    YamlNode node;
    std::size_t cost;
  };

  static std::size_t depth_of(const YamlNode& node) {
    std::size_t deepest = 0;
    for (const YamlNode& child : node.children) deepest = std::max(deepest, depth_of(child) + 1);
    return deepest;
  }

  // Turns key, value, key, value into values that carry their keys, and merges in what `<<` names.
  static void pair_up(YamlNode& map) {
    std::vector<YamlNode> entries;
    std::vector<YamlNode> merged;
    std::set<std::string> seen;
    for (std::size_t i = 0; i + 1 < map.children.size(); i += 2) {
      const YamlNode& key = map.children[i];
      YamlNode& value = map.children[i + 1];
      value.key = lowercase(trim(key.scalar()));
      if (value.kind != Kind::scalar) value.line = key.line;
      if (value.kind == Kind::null && value.key.size() == 3 &&
          value.key.find_first_not_of("0123456789") == value.key.npos) {
        key.fail("a comma splits this number; write 1000000, 1_000_000 or 1M");
      }
      if (!seen.insert(value.key).second) key.fail(fmt::format("the key '{}' is repeated", shorten(value.key, 80)));
      if (value.key != "<<") {
        entries.push_back(std::move(value));
        continue;
      }
      for (const YamlNode* source : value.items()) {
        merged.insert(merged.end(), source->entries().begin(), source->entries().end());
      }
    }
    for (YamlNode& entry : merged) {
      if (seen.insert(entry.key).second) entries.push_back(std::move(entry));
    }
    map.children = std::move(entries);
  }

  [[noreturn]] void too_deep(const YamlNode& where) const {
    where.fail(fmt::format("values are nested more than {} deep", bounds_.depth));
  }
  void spend(const YamlNode& where, std::size_t nodes) {
    spent_ += nodes;
    if (spent_ > bounds_.nodes) where.fail(fmt::format("the file expands to more than {} values", bounds_.nodes));
  }
  YamlNode start(const YAML::Mark& mark, Kind kind) {
    YamlNode node = place(mark.line + 1, kind);
    spend(node, 1);
    return node;
  }
  void open(YamlNode node, YAML::anchor_t anchor) {
    if (open_.size() >= bounds_.depth) too_deep(node);
    open_.push_back({std::move(node), anchor, spent_ - 1});
  }
  void close() {
    Open done = std::move(open_.back());
    open_.pop_back();
    if (done.node.kind == Kind::map) pair_up(done.node);
    finish(std::move(done.node), done.anchor, spent_ - done.spent_before);
  }
  void finish(YamlNode node, YAML::anchor_t anchor, std::size_t cost) {
    if (anchor != YAML::NullAnchor) anchors_[anchor] = {node, cost};
    if (!open_.empty()) {
      open_.back().node.children.push_back(std::move(node));
    } else if (node.kind != Kind::null) {
      if (root_.kind != Kind::null) node.fail("a second document begins here; a file holds one");
      root_ = std::move(node);
    }
  }

  std::string_view text_;
  YamlBounds bounds_;
  std::shared_ptr<const fs::path> file_;
  YamlNode root_;
  std::vector<Open> open_;
  std::map<YAML::anchor_t, Anchored> anchors_;
  std::size_t spent_ = 0;
};

void refuse_bad_lines(std::string_view text, const TreeBuilder& builder) {
  int number = 0;
  for (const std::string& line : split(text, '\n')) {
    ++number;
    if (line.find_first_of(std::string_view("\0\4", 2)) != line.npos)
      builder.place(number).fail("this is not text");
    // What comes along when a file is pasted from a web page.
    if (line.starts_with("```")) builder.place(number).fail("a Markdown fence is not YAML; remove this line");
    const std::string_view code = trim(std::string_view(line).substr(0, line.find_first_of("#\"'")));
    if (code.starts_with("\u00a0") || contains(code, ":\u00a0"))
      builder.place(number).fail("a no-break space; YAML needs a plain one");
    const std::size_t content = line.find_first_not_of(" \t");
    if (content != line.npos && line[content] != '#' && line.find('\t') < content) {
      builder.place(number).fail("a tab in the indentation; YAML needs spaces");
    }
  }
}

// One kind of line end, and no blanks on otherwise empty lines, where yaml-cpp would refuse a tab.
std::string tidy(std::string_view bytes) {
  std::string text;
  for (const std::string& line : split(replace_all(replace_all(decode(bytes), "\r\n", "\n"), "\r", "\n"), '\n')) {
    const std::string_view content = trim(line);
    text.append(content.empty() || (line.starts_with('\t') && content[0] == '#') ? content : line) += '\n';
  }
  return text;
}

}  // namespace

void YamlNode::fail(const std::string& cause) const {
  throw InputError(fmt::format("{}:{}: {}", file->string(), line, cause));
}

const std::string& YamlNode::scalar() const {
  if (kind == Kind::null) fail(key.empty() ? "a value is missing" : fmt::format("'{}' has no value", key));
  if (kind != Kind::scalar)
    fail(key.empty() ? "expected a single value" : fmt::format("'{}' takes a single value", key));
  return text;
}

const std::vector<YamlNode>& YamlNode::entries() const {
  if (kind != Kind::map && kind != Kind::null) {
    fail(fmt::format("expected 'key: value' pairs{}", key.empty() ? "" : fmt::format(" under '{}'", key)));
  }
  return children;
}

const YamlNode* YamlNode::find(std::string_view name) const {
  const auto entry = std::ranges::find(entries(), name, &YamlNode::key);
  return entry == children.end() ? nullptr : &*entry;
}

const YamlNode& YamlNode::at(std::string_view name) const {
  const YamlNode* entry = find(name);
  if (entry == nullptr) fail(fmt::format("the key '{}' is missing", name));
  return *entry;
}

void YamlNode::allow_keys(const Strings& known) const {
  for (const YamlNode& entry : entries()) {
    if (!contains(known, entry.key)) entry.fail(unknown_name("key", entry.key, known));
  }
}

std::vector<const YamlNode*> YamlNode::items() const {
  if (kind == Kind::scalar || kind == Kind::map) return {this};
  std::vector<const YamlNode*> result;
  result.reserve(children.size());
  for (const YamlNode& child : children) result.push_back(&child);
  return result;
}

Strings YamlNode::scalars() const {
  Strings result;
  for (const YamlNode* item : items()) result.push_back(item->scalar());
  return result;
}

std::string YamlNode::choice(std::string_view what, const Strings& known) const {
  const auto match = std::ranges::find(known, lowercase(trim(scalar())), lowercase);
  if (match == known.end()) fail(unknown_name(what, text, known));
  return *match;
}

Strings YamlNode::choices(std::string_view what, const Strings& known) const {
  Strings result;
  for (const YamlNode* item : items()) {
    if (std::string name = item->choice(what, known); !contains(result, name)) result.push_back(std::move(name));
  }
  return result;
}

YamlNode parse_yaml(std::string_view bytes, const fs::path& name, const YamlBounds& bounds) {
  const std::string text = tidy(bytes);
  TreeBuilder builder(text, name, bounds);
  refuse_bad_lines(text, builder);
  try {
    std::istringstream stream(text);
    YAML::Parser parser(stream);
    while (parser.HandleNextDocument(builder)) {
    }
  } catch (const YAML::Exception& error) {
    // The parser notices an unclosed bracket lines later; the line that opened it is the one to mend.
    const bool unclosed =
        error.msg == YAML::ErrorMsg::END_OF_SEQ_FLOW || error.msg == YAML::ErrorMsg::END_OF_MAP_FLOW;
    if (unclosed)
      builder.place(builder.open_line()).fail("a bracket opened here is not closed, or a comma is missing");
    builder.place(std::max(error.mark.line + 1, 1)).fail("not valid YAML: " + error.msg);
  }
  return builder.take_root();
}

YamlNode load_yaml(const fs::path& path, const YamlBounds& bounds) {
  return parse_yaml(read_file(path, bounds.bytes), path, bounds);
}

}  // namespace opjudge
