// Gathers a submission's text.
#include "harness/languages/sources/sources.hpp"

#include <fmt/format.h>

#include <deque>

#include "base/errors.hpp"
#include "base/sha256.hpp"
#include "harness/languages/sources/further_sources.hpp"

namespace opjudge {
namespace {

constexpr int longest_chain = 32;  // of further sources, each needed by the one before

// Adds the files at these paths, and all that they include.
void add_files(Sources& sources, TeamFolder& folder, const std::vector<fs::path>& paths) {
  for (std::deque<fs::path> pending(paths.begin(), paths.end()); !pending.empty(); pending.pop_front()) {
    const fs::path path = pending.front();
    const std::optional<fs::path> file = sources.headers.contains(path) ? std::nullopt : folder.find(path);
    if (!file) continue;
    if (*path.begin() == staged_name)
      throw InputError(fmt::format("The name {} is reserved; rename that header or folder.", staged_name));
    const std::string& text = sources.headers[path] = decode(folder.read(*file, printable(path.string())));
    std::ranges::copy(folder.included_by(text, path.parent_path()), std::back_inserter(pending));
  }
}

// Good enough to tell copies by: a quote inside a raw string or a number only leaves more of the text in.
std::string bare_code(std::string_view text) {
  std::string code;
  for (std::size_t i = 0; i < text.size();) {
    const std::string_view rest = text.substr(i);
    if (rest.starts_with("//") || rest.starts_with("/*")) {
      const std::string_view close = rest[1] == '/' ? "\n" : "*/";
      i += std::min(rest.find(close, 2), rest.size()) + close.size();
    } else if (rest[0] == '"') {
      const std::string_view quoted = rest.substr(0, std::min(rest.find_first_of("\"\n", 1), rest.size()) + 1);
      code += quoted;
      i += quoted.size();
    } else if (const char c = text[i++]; std::isspace(static_cast<unsigned char>(c)) == 0) {
      code += c;
    }
  }
  return code;
}

// Indentation counts there. A # after a quote may be inside a string, and so stays, as does the #define of CUDA in
// one.
std::string bare_python(const std::string& text) {
  std::string code;
  for (const std::string& line : split(text, '\n')) {
    const std::size_t mark = line.find_first_of("#\"'");
    const bool is_comment =
        mark != line.npos && line[mark] == '#' && std::isalpha(static_cast<unsigned char>(line[mark + 1])) == 0;
    std::string rest(trim(std::string_view(line).substr(0, is_comment ? mark : line.npos)));
    if (rest.empty()) continue;
    std::erase(rest, ' ');
    code += line.substr(0, line.find_first_not_of(" \t")) + rest + "\n";
  }
  return code;
}

std::string bare_text(const fs::path& file, const std::string& text) {
  const std::string lines = replace_all(replace_all(text, "\r\n", "\n"), "\r", "\n");
  return lowercase(file.extension().string()) == ".py" ? bare_python(lines) : bare_code(lines);
}

}  // namespace

std::string Sources::likeness() const {
  Strings parts{bare_text(path, text)};
  for (const auto& [place, content] : headers) parts.push_back(bare_text(place, content));
  return text.empty() ? "" : sha256_of_parts(parts).substr(0, 16);
}

SourceFacts Sources::facts() const { return {name, sha256, printable(path.string()), digest(), likeness()}; }

bool Sources::mentions(std::string_view words) const {
  return contains(text, words) ||
         std::ranges::any_of(headers, [&](const auto& file) { return contains(file.second, words); });
}

std::string Sources::digest() const {
  Strings parts{text + refusal};
  for (const auto& [place, content] : headers) parts.insert(parts.end(), {place, content});
  return sha256_of_parts(parts);
}

Sources read_main_file(const fs::path& file, TeamFolder& folder) {
  Sources sources{.name = printable(file.filename().string()), .path = fs::absolute(file)};
  const std::string bytes = folder.read(file, sources.name);
  sources.sha256 = sha256_hex(bytes);
  sources.text = decode(bytes);
  if (trim(sources.text).empty()) throw InputError(sources.name + " is empty.");
  if (sources.text.find('\0') != std::string::npos)
    throw InputError(sources.name + " is a binary file, not source text.");
  return sources;
}

Sources collect_sources(const fs::path& file, Bytes limit) {
  TeamFolder folder(fs::absolute(file).parent_path(), limit);
  Sources sources = read_main_file(file, folder);
  add_files(sources, folder, folder.included_by(sources.text, ""));
  FurtherSources search(file, folder, limit);
  for (int round = 0; round < longest_chain; ++round) {
    const Strings needed = search.needed_by(sources);
    if (needed.empty()) break;
    std::ranges::copy(needed, std::back_inserter(sources.further));
    add_files(sources, folder, {needed.begin(), needed.end()});
  }
  return sources;
}

}  // namespace opjudge
