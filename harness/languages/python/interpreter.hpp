// The user's own Python, and the packages that it has.
#pragma once

#include <map>
#include <string>

#include "base/files.hpp"
#include "base/text.hpp"

namespace opjudge {

struct Interpreter {
  std::string obstacle;  // why it cannot judge, and the remedy; empty if it can
  fs::path program;
  std::string version;                          // Python's
  std::map<std::string, std::string> packages;  // the versions of those that matter here
  Strings folders;                              // all that it must read

  std::string versions() const;  // "Python 3.12.3, torch 2.11.0, triton 3.6.0"
};

// `wish` is a path or a name; empty for $OPJUDGE_PYTHON, or else python3. Each is looked for once.
const Interpreter& find_interpreter(const std::string& wish);

// What decides where an interpreter finds its packages.
Strings package_variables();

inline constexpr const char* python_remedy =
    "name a Python 3.10 or later that has PyTorch with --python, the contest's `python:` or OPJUDGE_PYTHON";

}  // namespace opjudge
