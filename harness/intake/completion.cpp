// Reads Markdown's fences as models write them: indented, after other words, or closed on the code's last line.
#include "harness/intake/completion.hpp"

#include <algorithm>
#include <array>
#include <cctype>

namespace opjudge {
namespace {

struct Fence {
  std::string marks;
  std::size_t indentation = 0;
};

std::optional<Fence> opening_fence(std::string_view line) {
  const std::size_t first = line.find_first_not_of(" \t");
  const std::size_t start = trim(line).starts_with("~~~") ? first : line.find("```");
  if (start == line.npos) return std::nullopt;
  const std::size_t end = std::min(line.find_first_not_of(line[start], start), line.size());
  const std::string_view language = trim(line.substr(end));
  if (contains(language, "`") || (start != first && contains(language, " "))) return std::nullopt;
  return Fence{std::string(line.substr(start, end - start)), start == first ? first : 0};
}

Strings fenced_blocks(std::string_view text) {
  Strings blocks;
  std::optional<Fence> open;
  for (const std::string& line : split(text, '\n')) {
    if (!open) {
      open = opening_fence(line);
      if (open) blocks.emplace_back();
      continue;
    }
    std::string_view code = line;
    code.remove_prefix(std::min({open->indentation, code.find_first_not_of(" \t"), code.size()}));
    const std::size_t end = code.rfind(open->marks);
    const bool closes =
        end != code.npos && (trim(code).ends_with(open->marks) || trim(code).starts_with(open->marks));
    if (closes) {
      code = code.substr(0, code.find(open->marks));
      open.reset();
    }
    blocks.back().append(code).append("\n");
  }
  return blocks;
}

bool is_in_name(char letter) { return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_'; }

// By `class`, `struct`, `def`, `using`, `void` or `import ... as`, or by an assignment at the start of a line.
bool defines(std::string_view code, std::string_view name) {
  for (std::size_t at = code.find(name); at != code.npos; at = code.find(name, at + name.size())) {
    const std::string_view before = code.substr(0, at);
    const std::string_view after = code.substr(at + name.size());
    if (!after.empty() && is_in_name(after.front())) continue;
    const auto precedes = [&](std::string_view word) { return before.ends_with(word); };
    if (std::ranges::any_of(std::array{"class ", "struct ", "def ", "using ", "void ", " as "}, precedes))
      return true;
    if ((before.empty() || before.ends_with('\n')) && (after.starts_with('=') || after.starts_with(" =")))
      return true;
  }
  return false;
}

// As SOL-ExecBench has them. It names its function itself.
bool is_solution(std::string_view code) { return trim(code).starts_with('{') && contains(code, "\"entry_point\""); }

}  // namespace

std::optional<std::string> code_in_completion(std::string_view completion, const Strings& names) {
  const Strings blocks = fenced_blocks(completion);
  if (blocks.empty()) return std::string(completion);
  const auto last = std::find_if(blocks.rbegin(), blocks.rend(), [&](const std::string& block) {
    return is_solution(block) ||
           std::ranges::any_of(names, [&](const std::string& name) { return defines(block, name); });
  });
  return last != blocks.rend() ? std::optional(*last) : std::nullopt;
}

std::string extension_for_code(std::string_view code) {
  const auto is_python = [](const std::string& line) {
    return line.starts_with("def ") || line.starts_with("import ") || line.starts_with("from ");
  };
  if (is_solution(code)) return ".json";
  if (!contains(code, "extern \"C\"") || std::ranges::any_of(split(code, '\n'), is_python)) return ".py";
  return contains(code, "__global__") || contains(code, "cuda") ? ".cu" : ".cpp";
}

}  // namespace opjudge
