// Runs the compiler on a unit, confined, in a folder of its own.
#pragma once

#include <map>
#include <string>

#include "harness/languages/cpp/toolchain.hpp"
#include "harness/languages/sources/sources.hpp"
#include "harness/referee/protocol/limits.hpp"
#include "harness/sandbox/process/work_folder.hpp"

namespace opjudge {

// nvcc passes its arguments through a shell, so the compiler sees only fixed names:
//   unit.<ext>             `text`
//   further<N>.<ext>       `macros`, and a line that includes one of the further sources
//   team/__main__          the sources' main file, with the others around it
//   links, by their keys   folders of ours
struct Unit {
  const Toolchain& toolchain;
  const Sources& sources;
  std::string text;
  Strings flags;
  std::map<std::string, fs::path> links;
  std::string macros;
};

inline constexpr std::string_view staged_main = "team/__main__";

struct Built {
  fs::path object;      // empty on failure
  std::string log;      // the compiler's own words
  std::string stopped;  // the limit that ended it, as a clause; empty if none did
  Strings includes;     // from outside the team's folder
};

// Changes with anything in the unit or the toolchain that could change the object, apart from the files included.
std::string key_of(const Unit& unit);

// The object lies in `folder`, and `includes` has every file that was read. Throws where the fault is the
// machine's.
Built compile(const Unit& unit, const Limits& limits, const WorkFolder& folder);

}  // namespace opjudge
