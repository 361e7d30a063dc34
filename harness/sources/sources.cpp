// Gathers a submission's text. Every name in quotes or angle brackets that is a file of the folder is taken, which
// needs no preprocessor and also finds a header that is included through a macro.
#include "harness/sources/sources.hpp"

#include <fmt/format.h>

#include <deque>
#include <optional>
#include <set>

#include "base/errors.hpp"
#include "base/sha256.hpp"
#include "base/text.hpp"

namespace opjudge {
namespace {

constexpr std::size_t most_files = 500;

// From preprocessor lines only: a string elsewhere may happen to name a program or a log.
std::set<std::string> mentioned_names(const std::string& text) {
  std::set<std::string> names;
  for (const std::string& line : split(replace_all(replace_all(text, "\\\r\n", ""), "\\\n", ""), '\n')) {
    if (!contains(line, "#")) continue;
    for (std::size_t open = line.find_first_of("\"<", line.find('#')); open != line.npos;
         open = line.find_first_of("\"<", open + 1)) {
      const std::string_view rest = std::string_view(line).substr(open + 1, 256);
      const std::size_t close = rest.find(line[open] == '<' ? '>' : '"');
      if (close != rest.npos && close > 0) names.emplace(rest.substr(0, close));
    }
  }
  return names;
}

class Folder {
 public:
  Folder(const fs::path& path, Bytes limit) : root_(fs::canonical(path)), limit_(limit), left_(count_of(limit)) {}

  // The file at a relative path, in any letter case.
  std::optional<fs::path> find(const fs::path& relative) {
    fs::path place = root_;
    for (const fs::path& part : relative) {
      const std::map<std::string, fs::path>& children = listing(place);
      auto child = children.find(part.string());
      if (child == children.end()) child = children.find(lowercase(part.string()));
      if (child == children.end()) return std::nullopt;
      place = child->second;
    }
    std::error_code unreadable;
    return fs::is_directory(place, unreadable) ? std::nullopt : std::optional(place);
  }

  std::string read(const fs::path& file, const std::string& shown) {
    std::error_code failure;
    const fs::path real = fs::canonical(file, failure);
    if (failure || std::mismatch(root_.begin(), root_.end(), real.begin(), real.end()).first != root_.end()) {
      throw InputError(shown + " is a link that leads out of the team's folder.");
    }
    if (!fs::is_regular_file(real)) throw InputError(shown + " is not a regular file.");
    if (fs::file_size(real) > left_ || ++count_ > most_files) {
      throw InputError(fmt::format("With {}, the source is over the limit of {} in {} files.", shown,
                                   format_bytes(limit_), most_files));
    }
    std::string bytes = read_file(real, left_);
    left_ -= bytes.size();
    return bytes;
  }

 private:
  const std::map<std::string, fs::path>& listing(const fs::path& folder) {
    const auto [place, is_new] = listings_.try_emplace(folder);
    for (const fs::path& child : is_new ? visible_children(folder) : std::vector<fs::path>{}) {
      const std::string name = decode(child.filename().string());
      place->second.try_emplace(lowercase(name), child);
      place->second.insert_or_assign(name, child);
    }
    return place->second;
  }

  fs::path root_;
  Bytes limit_;
  std::size_t left_;
  std::size_t count_ = 0;
  std::map<fs::path, std::map<std::string, fs::path>> listings_;
};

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

}  // namespace

std::string Sources::likeness() const {
  Strings parts{bare_code(text)};
  for (const auto& [place, content] : headers) parts.push_back(bare_code(content));
  return text.empty() ? "" : sha256_of_parts(parts).substr(0, 16);
}

SourceFacts Sources::facts() const { return {name, sha256, printable(path.string()), digest(), likeness()}; }

std::string Sources::digest() const {
  Strings parts{text + refusal};
  for (const auto& [place, content] : headers) parts.insert(parts.end(), {place, content});
  return sha256_of_parts(parts);
}

Sources collect_sources(const fs::path& file, Bytes limit) {
  Folder folder(fs::absolute(file).parent_path(), limit);
  Sources sources{.name = printable(decode(file.filename().string())), .path = fs::absolute(file)};
  const std::string bytes = folder.read(file, sources.name);
  sources.sha256 = sha256_hex(bytes);
  sources.text = decode(bytes);
  if (trim(sources.text).empty()) throw InputError(sources.name + " is empty.");
  if (sources.text.find('\0') != std::string::npos)
    throw InputError(sources.name + " is a binary file, not source text.");

  std::deque<std::pair<fs::path, const std::string*>> pending{{"", &sources.text}};
  for (; !pending.empty(); pending.pop_front()) {
    const auto [here, text] = pending.front();
    for (const std::string& name : mentioned_names(*text)) {
      for (const fs::path& base : {here, fs::path(), fs::path("utils")}) {
        // A path that is absolute or climbs out finds nothing, since no listing holds "/" or "..".
        const fs::path relative = (base / name).lexically_normal();
        const std::optional<fs::path> found =
            sources.headers.contains(relative) ? std::nullopt : folder.find(relative);
        if (!found) continue;
        if (*relative.begin() == staged_name)
          throw InputError(fmt::format("The name {} is reserved; rename that header or folder.", staged_name));
        const auto added =
            sources.headers.emplace(relative, decode(folder.read(*found, printable(relative.string())))).first;
        pending.emplace_back(relative.parent_path(), &added->second);
      }
    }
  }
  return sources;
}

}  // namespace opjudge
