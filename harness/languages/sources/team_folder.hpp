// A team's folder, read within limits and never through a link that leads out of it.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "base/files.hpp"
#include "base/quantity.hpp"
#include "base/text.hpp"

namespace opjudge {

class TeamFolder {
 public:
  TeamFolder(const fs::path& path, Bytes limit);

  // The file at a relative path, in any letter case.
  std::optional<fs::path> find(const fs::path& relative);
  // Whether that subfolder holds a file or a folder of that name. It takes no longer in a deep one.
  bool holds(const fs::path& subfolder, const std::string& name);
  // The relative paths of the files that a text in the subfolder `here` may include.
  std::vector<fs::path> included_by(const std::string& text, const fs::path& here);
  // The relative paths of the files with one of these extensions, the nearest to the top first.
  std::vector<fs::path> files_with(const Strings& extensions);

  // Counts against the limit. Throws InputError with a reason for the contestant, in which the file is `shown`.
  std::string read(const fs::path& file, const std::string& shown);

 private:
  const fs::path* place_of(const fs::path& relative);
  const std::map<std::string, fs::path>& listing(const fs::path& folder);

  fs::path root_;
  Bytes limit_;
  std::size_t left_;
  std::size_t count_ = 0;
  std::unordered_map<std::string, std::map<std::string, fs::path>> listings_;
  std::unordered_map<std::string, const fs::path*> subfolders_;  // their places, by relative path
};

}  // namespace opjudge
