// Turns a compiler's output into a sentence for the contestant.
#include "harness/languages/cpp/diagnostics.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "harness/languages/cpp/object_cache.hpp"

namespace opjudge {
namespace {

constexpr std::string_view team_prefix = "team/";

// clang writes ./ before the name of an included file.
Strings lines_of(const std::string& log) {
  return split(replace_all(replace_all(printable(log, true), "./team/", team_prefix), "./opjudge/", "opjudge/"),
               '\n');
}

// nvcc writes file(12): where the others write file:12:.
std::string with_colons(std::string line) {
  const std::size_t close = line.find("): ");
  const std::size_t open = close == line.npos ? line.npos : line.rfind('(', close);
  if (open == line.npos || close == open + 1 || line.find_first_not_of("0123456789", open + 1) != close)
    return line;
  line.erase(close, 1);
  line[open] = ':';
  return line;
}

std::string restore_line(const std::string& line, const std::string& main_name) {
  std::string text = with_colons(line);
  if (text.starts_with(team_prefix) && !text.starts_with(staged_main)) text.erase(0, team_prefix.size());
  return replace_all(replace_all(text, staged_main, main_name), " from team/", " from ");
}

// Where the linker's complaint about a symbol begins.
std::size_t symbol_error_in(const std::string& line) {
  return std::min(line.find("undefined reference to"), line.find("multiple definition of"));
}

bool lacks_a_file(const std::string& line) {
  return line.ends_with("No such file or directory") || line.ends_with("file not found");
}

// What GNU ld and lld say of data that lies too far from the code.
bool is_out_of_reach(const std::string& line) {
  return !line.starts_with(' ') && (contains(line, "relocation truncated to fit") ||
                                    contains(line, "failed to convert GOTPCREL relocation") ||
                                    (contains(line, ": relocation R_") && contains(line, " out of range: ")));
}

// Lines that quote the source are indented, and may hold any word.
bool is_error(const std::string& line) {
  if (line.starts_with(' ')) return false;
  return contains(line, "error: ") || contains(line, ": error #") || symbol_error_in(line) != line.npos ||
         contains(line, " error   :") || contains(line, " fatal   :") || contains(line, ": Error: ");
}

// For an error inside a library's template: the line of the team's own that led there.
std::string own_place(const Strings& lines, std::size_t error) {
  const auto place_in = [](const std::string& line) -> std::string {
    if (line.starts_with(team_prefix) && contains(line, "required from here"))
      return line.substr(0, line.find(": "));
    const std::size_t of = line.rfind(" of team/");
    const std::size_t at = line.rfind("at line ", of);
    if (of == line.npos || at == line.npos) return "";
    return std::string(trim(line.substr(of + 4))) + ":" + line.substr(at + 8, of - at - 8);
  };
  for (std::size_t i = error; i-- > 0;) {  // gcc gives it before the error
    if (std::string place = place_in(lines[i]); !place.empty() && lines[i].starts_with(team_prefix)) return place;
  }
  for (std::size_t i = error + 1; i < lines.size() && !is_error(lines[i]); ++i) {  // nvcc after
    if (std::string place = place_in(lines[i]); !place.empty()) return place;
  }
  return "";
}

}  // namespace

std::string restore_names(const std::string& log, const std::string& main_name) {
  std::string text;
  for (const std::string& line : lines_of(log)) text += restore_line(line, main_name) + "\n";
  return text;
}

Diagnosis diagnose(const std::string& log, const std::string& main_name) {
  using Kind = Diagnosis::Kind;
  const Strings lines = lines_of(log);
  const auto error = std::ranges::find_if(lines, is_error);
  if (std::ranges::any_of(lines, is_out_of_reach)) {
    return {Kind::own_error, main_name +
                                 ": its static arrays take more than the 2 GiB that the linker can address; "
                                 "allocate them in the constructor instead"};
  }
  if (error == lines.end()) return {Kind::own_error, "The compiler failed: " + shorten(printable(trim(log)), 300)};
  const std::string& line = *error;
  std::string message = restore_line(line, main_name);
  if (const std::size_t symbol = symbol_error_in(line); symbol != line.npos) {
    message = main_name + ": " + line.substr(symbol, line.find("; ", symbol) - symbol);
  } else if (lacks_a_file(line) && contains(line, "\\")) {
    message += "; separate the folders in an #include with /, not with a backslash";
  } else if (line.starts_with("unit.") || line.starts_with("opjudge/include/opjudge/adapter.hpp")) {
    if (contains(line, "opjudge: no variant is implemented")) return {Kind::nothing_implemented, ""};
    if (contains(line, "does not name a template type") || contains(line, "global scope has no") ||
        contains(line, "is not a template") || contains(line, "no template named") ||
        contains(line, "template arguments") || contains(line, "arguments for class template") ||
        contains(line, "may not have a template argument list")) {
      return {Kind::no_such_class, ""};
    }
    message = main_name + ": " + line.substr(std::min(line.find("error"), line.size()));
  } else if (!line.starts_with(team_prefix)) {
    const std::string place = own_place(lines, static_cast<std::size_t>(error - lines.begin()));
    if (!place.empty()) message = restore_line(place, main_name) + ": " + message;
  }
  return {Kind::own_error, printable(shorten(message, 500))};
}

}  // namespace opjudge
