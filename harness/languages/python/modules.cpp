// Reads a Python submission's text without running it. Taking a file too many does no harm, so statements in
// comments and strings count too.
#include "harness/languages/python/modules.hpp"

#include <fmt/format.h>

#include <deque>

#include "base/errors.hpp"
#include "harness/backends/backend.hpp"
#include "harness/languages/language.hpp"
#include "harness/sources/team_folder.hpp"

namespace opjudge {
namespace {

// Names with their dots.
Strings dotted_words(std::string_view text) {
  Strings words(1);
  for (const char c : text) {
    const bool inside = std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_' || c == '.' || (c & 0x80) != 0;
    if (inside) words.back() += c;
    if (!inside && !words.back().empty()) words.emplace_back();
  }
  std::erase(words, "");
  return words;
}

std::string with_plain_line_ends(const std::string& text) {
  return replace_all(replace_all(text, "\r\n", "\n"), "\r", "\n");
}

// The statements that import, each on one line.
Strings import_statements(const std::string& text) {
  Strings statements;
  bool in_parentheses = false;
  for (const std::string& whole : split(replace_all(with_plain_line_ends(text), "\\\n", " "), '\n')) {
    const std::string line = whole.substr(0, whole.find('#'));
    if (in_parentheses) {
      statements.back() += " " + line;
    } else if (contains(line, "import")) {
      std::ranges::copy(split(line, ';'), std::back_inserter(statements));
    } else {
      continue;
    }
    const std::string& last = statements.back();
    in_parentheses = trim(last).starts_with("from") && contains(last, "(") && !contains(last, ")");
  }
  return statements;
}

// With leading dots for a relative one. `from a import b` gives a and a.b, since b may be a module.
Strings imported_modules(const std::string& text) {
  Strings modules;
  for (const std::string& statement : import_statements(text)) {
    const Strings words = dotted_words(statement);
    const auto keyword = std::ranges::find_if(words, [](const std::string& word) {
      return word == "import" || word == "__import__" || word.ends_with("import_module");
    });
    if (keyword == words.end()) continue;
    const std::string package = keyword - words.begin() >= 2 && keyword[-2] == "from" ? keyword[-1] : "";
    if (!package.empty()) modules.push_back(package);
    for (auto word = keyword + 1; word != words.end(); ++word) {
      if (*word != "as" && word[-1] != "as")
        modules.push_back(package + (package.empty() || package.ends_with('.') ? "" : ".") + *word);
    }
  }
  return modules;
}

// Python also looks beside a script that it runs, which entries arrange for their subfolders with sys.path.
void add_module_files(const std::string& module, const fs::path& here, std::vector<fs::path>& files) {
  const std::size_t dots = std::min(module.find_first_not_of('.'), module.size());
  fs::path package = here;
  for (std::size_t level = 1; level < dots; ++level) package = package.parent_path();
  for (fs::path path : {dots > 0 ? package : fs::path(), package}) {
    files.push_back(path / "__init__.py");
    for (const std::string& part : split(module.substr(dots), '.')) {
      path /= part;
      files.insert(files.end(), {path.string() + ".py", path / "__init__.py"});
    }
  }
}

// What stands between any two quotes in a row, if it is like the name of a text file.
Strings quoted_file_names(const std::string& text) {
  static const Strings extensions{".py",  ".cu",  ".cuh", ".cpp",  ".cc",  ".c",    ".h",  ".hpp",
                                  ".hip", ".ptx", ".inc", ".json", ".txt", ".yaml", ".csv"};
  Strings names;
  for (std::size_t open = text.find_first_of("\"'"); open != text.npos;) {
    const std::size_t close = text.find_first_of("\"'", open + 1);
    const std::string name = close - open < 256 ? text.substr(open + 1, close - open - 1) : "";
    if (contains(extensions, extension_of(name))) names.push_back(name.substr(name.starts_with('/') ? 1 : 0));
    open = close;
  }
  return names;
}

// A path that is put together from parts, as in HERE / "csrc" / "sum.cu", is found by its last.
std::vector<fs::path> files_used_by(const std::string& text, const fs::path& path, TeamFolder& folder) {
  const fs::path here = path.parent_path();
  std::vector<fs::path> files = folder.included_by(text, here);
  if (extension_of(path) != ".py") return files;
  for (const std::string& module : imported_modules(text)) add_module_files(module, here, files);
  for (const fs::path name : quoted_file_names(text)) {
    const std::size_t before = files.size();
    for (const fs::path& place : {name.lexically_normal(), (here / name).lexically_normal()}) {
      if (folder.find(place)) files.push_back(place);
    }
    if (files.size() > before) continue;
    std::ranges::copy_if(
        folder.files_with({extension_of(name)}), std::back_inserter(files), [&](const fs::path& file) {
          return file.filename() == name.filename() && contains(text, file.parent_path().filename().string());
        });
  }
  return files;
}

}  // namespace

Sources collect_modules(const fs::path& file, Bytes limit) {
  TeamFolder folder(fs::absolute(file).parent_path(), limit);
  Sources sources = read_main_file(file, folder);
  declared_backends(sources.text, sources.name);
  const std::vector<fs::path> first = files_used_by(sources.text, "main.py", folder);
  for (std::deque<fs::path> pending(first.begin(), first.end()); !pending.empty(); pending.pop_front()) {
    const fs::path path = pending.front();
    const std::optional<fs::path> found = sources.headers.contains(path) ? std::nullopt : folder.find(path);
    if (!found || *found == fs::canonical(sources.path.parent_path()) / file.filename()) continue;
    const std::string& text = sources.headers[path] = decode(folder.read(*found, printable(path.string())));
    std::ranges::copy(files_used_by(text, path, folder), std::back_inserter(pending));
  }
  return sources;
}

Strings declared_backends(const std::string& text, const std::string& file_name) {
  constexpr std::string_view name = "BACKENDS";
  const Strings lines = split(with_plain_line_ends(text), '\n');
  const auto first = std::ranges::find_if(lines, [&](const std::string& line) {
    const std::string_view rest = line.starts_with(name) ? trim(std::string_view(line).substr(name.size())) : "";
    return (rest.starts_with('=') || rest.starts_with(':')) && contains(rest, "=");
  });
  if (first == lines.end()) return {};
  std::string value = first->substr(first->find('=') + 1);
  value = value.substr(0, value.find('#'));
  for (auto line = first + 1;
       line != lines.end() && value.find_first_of("[({") != value.npos && value.find_first_of("])}") == value.npos;
       ++line)
    value += line->substr(0, line->find('#'));

  const std::string place = fmt::format("{}:{}: BACKENDS", file_name, first - lines.begin() + 1);
  const Strings parts = split(replace_all(value, "'", "\""), '"');
  Strings names;
  bool plain = true;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    if (i % 2 == 0) plain &= parts[i].find_first_not_of("[](){}, \t") == std::string::npos;
    if (i % 2 == 1) names.push_back(lowercase(trim(parts[i])));
  }
  if (!plain || names.empty())
    throw InputError(place + " is read without running the file, so it must be a plain list, as in [\"" +
                     backend_names().back() + "\"].");
  for (const std::string& backend : names) {
    if (!contains(backend_names(), backend))
      throw InputError(place + ": " + unknown_name("back end", backend, backend_names()));
  }
  return names;
}

}  // namespace opjudge
