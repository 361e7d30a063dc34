// Where opjudge's own files are.
#include "harness/sandbox/process/layout.hpp"

#include <cstdlib>
#include <stdexcept>

namespace opjudge::layout {
namespace {

const fs::path& prefix() {
  static const fs::path found = [] {
    const fs::path program = fs::read_symlink("/proc/self/exe");
    for (fs::path folder = program.parent_path(); folder != folder.parent_path(); folder = folder.parent_path()) {
      if (fs::is_directory(folder / "share/opjudge")) return folder;
    }
    throw std::runtime_error("share/opjudge is missing from the folders above " + program.string());
  }();
  return found;
}

fs::path variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

}  // namespace

fs::path share() { return prefix() / "share/opjudge"; }

fs::path backend(const std::string& backend) { return prefix() / "lib/opjudge" / backend; }

fs::path launcher() { return prefix() / "lib/opjudge/confine"; }

fs::path yaml_reader() { return prefix() / "lib/opjudge/read_yaml"; }
fs::path work() { return cache() / "work"; }

fs::path cache() {
  if (const fs::path own = variable("OPJUDGE_CACHE"); !own.empty()) return fs::absolute(own);
  if (const fs::path xdg = variable("XDG_CACHE_HOME"); xdg.is_absolute()) return xdg / "opjudge";
  if (const fs::path home = variable("HOME"); home.is_absolute()) return home / ".cache/opjudge";
  throw std::runtime_error("there is no folder for the cache: set HOME, XDG_CACHE_HOME or OPJUDGE_CACHE");
}

}  // namespace opjudge::layout
