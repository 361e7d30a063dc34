// Reads Markdown's fences as models write them: indented, after other words, or closed on the code's last line.
#include "harness/intake/completion.hpp"

#include <algorithm>
#include <array>
#include <cctype>

namespace opjudge {
namespace {

// A line with three or more backticks, or one that begins with a few tildes. More of those underline a heading.
struct Fence {
  std::string_view before;
  std::string_view marks;
  std::string_view after;

  static std::optional<Fence> in(std::string_view line) {
    const bool has_tildes = trim(line).starts_with("~~~") && !contains(line, "~~~~~");
    const std::size_t start = line.find(has_tildes ? "~~~" : "```");
    if (start == line.npos) return std::nullopt;
    const std::size_t end = std::min(line.find_first_not_of(line[start], start), line.size());
    return Fence{line.substr(0, start), line.substr(start, end - start), trim(line.substr(end))};
  }

  bool begins_line() const { return trim(before).empty(); }
  bool is_in_comment() const { return trim(before).starts_with("# ") || trim(before) == "#"; }
  bool can_open() const { return !contains(after, "`") && (begins_line() || !contains(after, " ")); }
  bool names_language() const {
    const auto is_letter = [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '+'; };
    return !after.empty() && std::ranges::all_of(after, is_letter);
  }
  bool can_close(std::string_view opening) const {
    return marks.starts_with(opening) && (begins_line() || after.empty());
  }
};

struct Block {
  std::string language;
  bool is_quoted = false;  // each of its lines begins with `>`
  std::string text;

  // Such a block may repeat a part of the code, or an earlier version.
  bool is_about_code() const {
    return is_quoted ||
           contains(Strings{"diff", "patch", "text", "txt", "plaintext", "output", "console", "log"}, language);
  }
};

// A fence that names a language begins a block even if the last was never closed, as a draft's often is not. In a
// docstring it begins an example instead.
class BlockReader {
 public:
  void read(std::string_view line) {
    if (!opening_.empty() && blocks_.back().is_quoted && trim(line).starts_with('>'))
      line.remove_prefix(line.find('>') + 1);
    const std::optional<Fence> fence = Fence::in(line);
    if (opening_.empty()) {
      if (fence && fence->can_open()) open(*fence);
    } else if (fence && ends_block(*fence)) {
      append(fence->before);
      opening_.clear();
      if (fence->names_language()) open(*fence);
    } else {
      append(line);
    }
  }

  const std::vector<Block>& blocks() const { return blocks_; }

 private:
  bool ends_block(const Fence& fence) {
    if (fence.is_in_comment()) return false;
    if (is_in_example_ || (is_in_docstring_ && fence.names_language())) {
      is_in_example_ = !is_in_example_;
      return false;
    }
    return fence.names_language() || fence.can_close(opening_);
  }

  void open(const Fence& fence) {
    opening_ = fence.marks;
    indentation_.reset();
    is_in_docstring_ = false;
    blocks_.push_back({.language = lowercase(fence.after), .is_quoted = trim(fence.before).starts_with('>')});
  }

  // Less the indentation of the block's first line.
  void append(std::string_view line) {
    const std::size_t spaces = std::min(line.find_first_not_of(" \t"), line.size());
    if (!indentation_ && !trim(line).empty()) indentation_ = spaces;
    blocks_.back().text.append(line.substr(std::min(spaces, indentation_.value_or(0)))).append("\n");
    for (std::size_t at = line.find(R"(""")"); at != line.npos; at = line.find(R"(""")", at + 3))
      is_in_docstring_ = !is_in_docstring_;
  }

  std::vector<Block> blocks_;
  std::string opening_;  // the marks of the block that is open; empty between blocks
  std::optional<std::size_t> indentation_;
  bool is_in_docstring_ = false;
  bool is_in_example_ = false;
};

std::vector<Block> fenced_blocks(std::string_view text) {
  BlockReader reader;
  for (const std::string& line : split(text, '\n')) reader.read(line);
  return reader.blocks();
}

bool is_in_name(char letter) { return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_'; }

// By `class`, `struct`, `def`, `using`, `void` or `import ... as`, or by an assignment at the start of a line.
bool line_defines(std::string_view line, std::string_view name) {
  for (std::size_t at = line.find(name); at != line.npos; at = line.find(name, at + name.size())) {
    const std::string_view before = line.substr(0, at);
    const std::string_view after =
        line.substr(std::min(line.find_first_not_of(' ', at + name.size()), line.size()));
    if (!after.empty() && is_in_name(after.front()) && !after.starts_with("final")) continue;
    const auto precedes = [&](std::string_view word) { return before.ends_with(word); };
    if (std::ranges::any_of(std::array{"class ", "struct ", "def ", "using ", "void ", " as "}, precedes))
      return true;
    if (before.empty() && (after.starts_with('=') || (after.starts_with(':') && contains(after, " = "))))
      return true;
  }
  return false;
}

// Not in a comment, nor in a diff.
bool defines(std::string_view code, std::string_view name) {
  return std::ranges::any_of(split(code, '\n'), [&](const std::string& line) {
    const auto begins_with = [&](std::string_view mark) { return trim(line).starts_with(mark); };
    return std::ranges::none_of(std::array{"#", "//", "+", "-"}, begins_with) && line_defines(line, name);
  });
}

// As SOL-ExecBench has them. It names its function itself.
bool is_solution(std::string_view code) { return trim(code).starts_with('{') && contains(code, "\"entry_point\""); }

bool is_entry(std::string_view code, const Strings& names) {
  return is_solution(code) ||
         std::ranges::any_of(names, [&](const std::string& name) { return defines(code, name); });
}

}  // namespace

// What a model's reasoning has left open ends with it.
std::optional<std::string> code_in_completion(std::string_view completion, const Strings& names) {
  constexpr std::string_view end_of_reasoning = "</think>";
  const std::size_t mark = completion.rfind(end_of_reasoning);
  const bool has_reasoning = mark != completion.npos;
  const std::string_view answer = has_reasoning ? completion.substr(mark + end_of_reasoning.size()) : completion;
  std::vector<Block> blocks = fenced_blocks(has_reasoning ? completion.substr(0, mark) : "");
  const std::vector<Block> of_answer = fenced_blocks(answer);
  if (of_answer.empty() && (blocks.empty() || is_entry(answer, names))) return std::string(answer);

  blocks.insert(blocks.end(), of_answer.begin(), of_answer.end());
  std::ranges::stable_partition(blocks, &Block::is_about_code);
  const auto last =
      std::find_if(blocks.rbegin(), blocks.rend(), [&](const Block& block) { return is_entry(block.text, names); });
  return last != blocks.rend() ? std::optional(last->text) : std::nullopt;
}

std::string extension_for_code(std::string_view code) {
  const auto is_python = [](const std::string& line) {
    return trim(line).starts_with("def ") || line.starts_with("import ") || line.starts_with("from ");
  };
  if (is_solution(code)) return ".json";
  const bool may_be_cpp =
      contains(code, "extern \"C\"") || contains(code, "template <") || contains(code, "template<");
  if (!may_be_cpp || std::ranges::any_of(split(code, '\n'), is_python)) return ".py";
  return contains(code, "__global__") || contains(code, "cuda") ? ".cu" : ".cpp";
}

}  // namespace opjudge
