// A submission's text: its file, and whatever that includes or needs from its own folder.
#pragma once

#include <map>
#include <string>

#include "base/files.hpp"
#include "base/quantity.hpp"
#include "scoring/entry/entry.hpp"

namespace opjudge {

// What the main file is called when the compiler sees it.
inline constexpr std::string_view staged_name = "__main__";

struct Sources {
  std::string name;                            // of the main file, printable
  std::string sha256;                          // of its bytes as they are stored
  std::string text;                            // see decode()
  std::map<std::string, std::string> headers;  // by path from the folder, spelled as they were included
  fs::path path;
  std::string refusal;  // why it cannot be compiled, for the contestant; empty if it can
  Strings further;      // the source files among `headers` that are compiled by themselves, in the order of linking

  bool mentions(std::string_view words) const;  // in any of its files
  std::string digest() const;                   // of all the text
  std::string likeness() const;                 // the same without comments and white space
  SourceFacts facts() const;
};

inline std::string extension_of(const fs::path& file) { return lowercase(file.extension().native()); }

class TeamFolder;
// That file alone. Throws as collect_sources does.
Sources read_main_file(const fs::path& file, TeamFolder& folder);

// Only these files reach the compiler. A link that leads out of the folder is refused. Throws InputError with a
// reason for the contestant.
Sources collect_sources(const fs::path& file, Bytes limit);

}  // namespace opjudge
