// Reads a Python submission's text without running it. Taking a file too many does no harm, so statements in
// comments and strings count too.
#include "harness/languages/sources/python_modules.hpp"

#include <fmt/format.h>

#include <cstring>
#include <deque>

#include "base/errors.hpp"
#include "harness/backends/backend.hpp"
#include "harness/languages/sources/team_folder.hpp"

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
      in_parentheses = !contains(line, ")");
    } else if (contains(line, "import")) {
      std::ranges::copy(split(line, ';'), std::back_inserter(statements));
      const std::string& last = statements.back();
      in_parentheses = trim(last).starts_with("from") && contains(last, "(") && !contains(last, ")");
    }
  }
  return statements;
}

const Strings text_extensions{".py",  ".cu",  ".cuh", ".cpp",  ".cc",  ".c",    ".h",  ".hpp",
                              ".hip", ".ptx", ".inc", ".json", ".txt", ".yaml", ".csv"};

// What stands between any two quotes in a row, if it is like the name of a text file.
std::set<std::string> quoted_file_names(const std::string& text) {
  std::set<std::string> names;
  for (std::size_t open = text.find_first_of("\"'"); open != text.npos;) {
    const std::size_t close = text.find_first_of("\"'", open + 1);
    const std::string name = close - open < 256 ? text.substr(open + 1, close - open - 1) : "";
    if (contains(text_extensions, extension_of(name))) names.insert(name.substr(name.starts_with('/') ? 1 : 0));
    open = close;
  }
  return names;
}

// Finds the files of a team's folder that one of its files uses, in time linear in that file's length.
class UsedFiles {
 public:
  explicit UsedFiles(TeamFolder& folder) : folder_(folder) {}

  std::set<fs::path> of(const std::string& text, const fs::path& path) {
    const fs::path here = path.parent_path();
    const std::vector<fs::path> included = folder_.included_by(text, here);
    found_ = {included.begin(), included.end()};
    starts_.clear();
    if (extension_of(path) == ".py") {
      for (const std::string& statement : import_statements(text)) add_imported(statement, here);
      add_quoted(text, here);
    }
    return std::move(found_);
  }

 private:
  bool add_if_there(const fs::path& file) {
    const bool is_there = found_.contains(file) || folder_.find(file);
    if (is_there) found_.insert(file);
    return is_there;
  }

  // Adds the files along a dotted name. Returns the package's folder, if the whole name is that of one.
  std::optional<fs::path> descend(const fs::path& start, std::string_view module) {
    std::optional<fs::path> deeper;
    for (const std::string& part : split(module, '.')) {
      const fs::path& package = deeper ? *deeper : start;
      if (folder_.holds(package, part + ".py")) add_if_there(package / (part + ".py"));
      if (!folder_.holds(package, part)) return std::nullopt;
      deeper = package / part;
      add_if_there(*deeper / "__init__.py");
    }
    return deeper.value_or(start);
  }

  // Where a name with so many leading dots is looked for. Python also looks beside a script that it runs, which
  // entries arrange for their subfolders with sys.path.
  const std::set<fs::path>& starts_for(std::size_t dots, const fs::path& here) {
    const auto [starts, is_new] = starts_.try_emplace(dots);
    if (!is_new) return starts->second;
    fs::path beside = here;
    for (std::size_t level = 1; level < dots; ++level) beside = beside.parent_path();
    starts->second = {dots > 0 ? beside : fs::path(), beside};
    for (const fs::path& start : starts->second) add_if_there(start / "__init__.py");
    return starts->second;
  }

  // `module` has leading dots if it is relative. Returns the folders that are that package.
  std::vector<fs::path> add_module(std::string_view module, const fs::path& here) {
    const std::size_t dots = std::min(module.find_first_not_of('.'), module.size());
    std::vector<fs::path> packages;
    for (const fs::path& start : starts_for(dots, here)) {
      if (const std::optional<fs::path> package = descend(start, module.substr(dots))) packages.push_back(*package);
    }
    return packages;
  }

  // `from a import b` uses a and a.b, since b may be a module.
  void add_imported(const std::string& statement, const fs::path& here) {
    const Strings words = dotted_words(statement);
    const auto keyword = std::ranges::find_if(words, [](const std::string& word) {
      return word == "import" || word == "__import__" || word.ends_with("import_module");
    });
    if (keyword == words.end()) return;
    const bool is_from = keyword - words.begin() >= 2 && keyword[-2] == "from";
    const std::vector<fs::path> packages = is_from ? add_module(keyword[-1], here) : std::vector<fs::path>{};
    for (auto word = keyword + 1; word != words.end(); ++word) {
      if (*word == "as" || word[-1] == "as") continue;
      if (!is_from) add_module(*word, here);
      for (const fs::path& package : packages) descend(package, *word);
    }
  }

  // A path that is put together from parts, as in HERE / "csrc" / "sum.cu", is found by its last.
  void add_quoted(const std::string& text, const fs::path& here) {
    std::set<fs::path> elsewhere;
    for (const fs::path name : quoted_file_names(text)) {
      const bool at_the_top = add_if_there(name.lexically_normal());
      if (!add_if_there((here / name).lexically_normal()) && !at_the_top) elsewhere.insert(name.filename());
    }
    if (elsewhere.empty()) return;
    if (!text_files_) text_files_ = folder_.files_with(text_extensions);
    for (const fs::path& file : *text_files_) {
      if (!elsewhere.contains(file.filename())) continue;
      const std::string parent = file.parent_path().filename().string();
      if (memmem(text.data(), text.size(), parent.data(), parent.size()) != nullptr) found_.insert(file);
    }
  }

  TeamFolder& folder_;
  std::set<fs::path> found_;
  std::map<std::size_t, std::set<fs::path>> starts_;  // by the number of dots
  std::optional<std::vector<fs::path>> text_files_;   // listed only if a name is not found where it says
};

}  // namespace

Sources collect_modules(const fs::path& file, Bytes limit) {
  TeamFolder folder(fs::absolute(file).parent_path(), limit);
  Sources sources = read_main_file(file, folder);
  declared_backends(sources.text, sources.name);
  UsedFiles used(folder);
  const std::set<fs::path> first = used.of(sources.text, "main.py");
  for (std::deque<fs::path> pending(first.begin(), first.end()); !pending.empty(); pending.pop_front()) {
    const fs::path path = pending.front();
    const std::optional<fs::path> found = sources.headers.contains(path) ? std::nullopt : folder.find(path);
    if (!found || *found == fs::canonical(sources.path.parent_path()) / file.filename()) continue;
    const std::string& text = sources.headers[path] = decode(folder.read(*found, printable(path.string())));
    std::ranges::copy(used.of(text, path), std::back_inserter(pending));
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
  bool is_open = value.find_first_of("[({") != value.npos && value.find_first_of("])}") == value.npos;
  for (auto line = first + 1; line != lines.end() && is_open; ++line) {
    const std::string code = line->substr(0, line->find('#'));
    value += code;
    is_open = code.find_first_of("])}") == code.npos;
  }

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
