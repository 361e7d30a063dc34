// Where opjudge's own files are. All are found from the running program, so a build or an install can be moved.
#pragma once

#include <string>

#include "base/files.hpp"

namespace opjudge::layout {

fs::path share();                              // operators, suites and headers
fs::path backend(const std::string& backend);  // its referee, runner, plug-ins and defaults
fs::path launcher();                           // the program that confines a compiler
fs::path yaml_reader();                        // the program that reads YAML for Python
fs::path work();                               // for temporary folders, on the cache's file system
fs::path cache();                              // $OPJUDGE_CACHE, or opjudge under the XDG cache folder

}  // namespace opjudge::layout
