// A team's folder. Every name in quotes or angle brackets that is a file of the folder counts as included, which
// needs no preprocessor and also finds a header that is included through a macro.
#include "harness/languages/sources/team_folder.hpp"

#include <fmt/format.h>

#include <array>
#include <deque>

#include "base/errors.hpp"

namespace opjudge {
namespace {

constexpr std::size_t most_files = 500;
constexpr std::size_t most_paths_searched = 2000;  // `run` may be given a file that lies in a home folder

// From preprocessor lines only: a string elsewhere may happen to name a program or a log.
std::set<std::string> mentioned_names(const std::string& text) {
  std::set<std::string> names;
  for (const std::string& line : split(replace_all(replace_all(text, "\\\r\n", ""), "\\\n", ""), '\n')) {
    if (!contains(line, "#")) continue;
    for (std::size_t open = line.find_first_of("\"<", line.find('#')); open != line.npos;
         open = line.find_first_of("\"<", open + 1)) {
      const std::string_view rest = std::string_view(line).substr(open + 1, 256);
      // Only the innermost angle brackets count, so that the names together are no longer than the text.
      const std::size_t close = rest.find_first_of(line[open] == '<' ? "<>" : "\"");
      if (close != rest.npos && close > 0 && rest[close] != '<') names.emplace(rest.substr(0, close));
    }
  }
  return names;
}

}  // namespace

TeamFolder::TeamFolder(const fs::path& path, Bytes limit)
    : root_(fs::weakly_canonical(path)), limit_(limit), left_(count_of(limit)) {}

const fs::path* TeamFolder::place_of(const fs::path& relative) {
  const fs::path* place = &root_;
  for (const fs::path& part : relative) {
    const std::map<std::string, fs::path>& children = listing(*place);
    auto child = children.find(part.native());
    if (child == children.end()) child = children.find(lowercase(part.native()));
    if (child == children.end()) return nullptr;
    place = &child->second;
  }
  return place;
}

bool TeamFolder::holds(const fs::path& subfolder, const std::string& name) {
  const auto [known, is_new] = subfolders_.try_emplace(subfolder.native());
  if (is_new) known->second = place_of(subfolder);
  if (known->second == nullptr) return false;
  const std::map<std::string, fs::path>& children = listing(*known->second);
  return children.contains(name) || children.contains(lowercase(name));
}

std::optional<fs::path> TeamFolder::find(const fs::path& relative) {
  const fs::path* place = place_of(relative);
  std::error_code unreadable;
  return place == nullptr || fs::is_directory(*place, unreadable) ? std::nullopt : std::optional(*place);
}

std::vector<fs::path> TeamFolder::included_by(const std::string& text, const fs::path& here) {
  std::vector<fs::path> files;
  const std::array bases{here, fs::path(), fs::path("utils")};
  for (const std::string& name : mentioned_names(text)) {
    for (const fs::path& base : bases) {
      if (!contains(name, "/") && !holds(base, name)) continue;
      // A path that is absolute or climbs out finds nothing, since no listing holds "/" or "..".
      if (fs::path relative = (base / name).lexically_normal(); find(relative))
        files.push_back(std::move(relative));
    }
  }
  return files;
}

std::vector<fs::path> TeamFolder::files_with(const Strings& extensions) {
  std::vector<fs::path> files;
  std::size_t searched = 0;
  for (std::deque<std::pair<fs::path, fs::path>> folders{{root_, ""}}; !folders.empty(); folders.pop_front()) {
    const auto [folder, relative] = folders.front();
    for (const auto& [name, child] : listing(folder)) {
      if (name != child.filename().string()) continue;  // the same child again, in lower case
      if (++searched > most_paths_searched) return files;
      std::error_code unreadable;
      if (fs::is_directory(fs::symlink_status(child, unreadable))) {
        if (name != "__MACOSX") folders.emplace_back(child, relative / name);
      } else if (contains(extensions, lowercase(child.extension().string()))) {
        files.push_back(relative / name);
      }
    }
  }
  return files;
}

std::string TeamFolder::read(const fs::path& file, const std::string& shown) {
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

const std::map<std::string, fs::path>& TeamFolder::listing(const fs::path& folder) {
  const auto [place, is_new] = listings_.try_emplace(folder.native());
  for (const fs::path& child : is_new ? visible_children(folder) : std::vector<fs::path>{}) {
    const std::string name = child.filename().string();
    place->second.try_emplace(lowercase(name), child);
    place->second.insert_or_assign(name, child);
  }
  return place->second;
}

}  // namespace opjudge
