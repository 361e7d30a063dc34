// A back end's compiler, and how it is called.
#pragma once

#include <map>
#include <string>

#include "base/files.hpp"
#include "base/text.hpp"
#include "harness/languages/language.hpp"

namespace opjudge {

struct Toolchain {
  const Backend* backend = nullptr;
  fs::path compiler;
  std::string identity;   // its version, and what the architecture resolves to on this machine
  std::string version;    // one line of that, for people
  std::string extension;  // of a file that it compiles
  Strings flags;
  Strings libraries;     // follow the source; only those that are used get linked
  Strings plugin_flags;  // keep arithmetic as it is written, so that every back end generates the same bits
  Strings sanitizer_flags;
  std::string host_flag_prefix;  // passes a flag of gcc's through to the compiler of host code
  // Where device code calls into another file, the second take the place of the first.
  Strings whole_program_flags;
  Strings device_linking_flags;
  std::map<std::string, Strings> mapping_flags;  // for a file in another vendor's language, by its extension
  fs::path mapped_names;  // the part of those mapping headers that is written when the back end is built
  Strings environment;
  std::vector<fs::path> folders;  // all that the compiler must read
  Strings runtime_folders;        // what its output needs at run time, beyond the system's

  // The mapping flags for a file. Throws Unavailable if its mapping header is not installed.
  Strings flags_for(const std::string& file_extension) const;
};

// Does not run it. Throws Unavailable if it is missing.
fs::path find_compiler(Compiler compiler);

// Throws Unavailable if the compiler is missing or does not work. Each is looked for once.
const Toolchain& find_toolchain(const Target& target);

}  // namespace opjudge
