// Compiles a translation unit into a shared object, unless an equal one has been compiled before.
#pragma once

#include <string>

#include "harness/languages/cpp/compilation.hpp"

namespace opjudge {

// Of the file's content, which is read once for as long as it does not change.
std::string digest_of_file(const fs::path& file);
// Of all the files in it, at any depth, but for Python's caches.
std::string digest_of_folder(const fs::path& folder);

// The key is the content of everything included, the flags, the resolved architecture and the compiler.
Built build_object(const Unit& unit, const Limits& limits);

}  // namespace opjudge
