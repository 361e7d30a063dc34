// Compiles a translation unit into a shared object, unless an equal one has been compiled before.
#pragma once

#include <map>
#include <string>

#include "harness/languages/cpp/toolchain.hpp"
#include "harness/protocol/limits.hpp"
#include "harness/sources/sources.hpp"

namespace opjudge {

// nvcc passes its arguments through a shell, so the compiler sees only fixed names, in a folder of its own:
//   unit.<ext>             `text`
//   team/__main__          the sources' main file, with its headers around it
//   links, by their keys   folders of ours
struct Unit {
  const Toolchain& toolchain;
  const Sources& sources;
  std::string text;
  Strings flags;
  std::map<std::string, fs::path> links;
};

inline constexpr std::string_view staged_main = "team/__main__";

struct Built {
  fs::path object;      // empty on failure
  std::string log;      // the compiler's own words
  std::string stopped;  // the limit that ended it, as a clause; empty if none did
  Strings includes;     // from outside the team's folder
};

// Of the file's content, which is read once for as long as it does not change.
std::string digest_of_file(const fs::path& file);

// The key is the content of everything included, the flags, the resolved architecture and the compiler.
Built build_object(const Unit& unit, const Limits& limits);

}  // namespace opjudge
