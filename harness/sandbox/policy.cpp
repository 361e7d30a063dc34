// What a confined process may touch.
#include "harness/sandbox/policy.hpp"

#include <cstdlib>

namespace opjudge {

Strings Policy::to_arguments() const {
  Strings arguments{enforced ? "enforced" : "lax", std::to_string(count_of(file_size)),
                    std::to_string(count_of(address_space))};
  for (const fs::path& path : readable) arguments.push_back("r" + path.string());
  for (const fs::path& path : writable) arguments.push_back("w" + path.string());
  if (!hidden.empty()) arguments.push_back("h" + hidden.string());
  if (is_for_tool) arguments.emplace_back("t");
  return arguments;
}

Policy Policy::from_arguments(const Strings& arguments) {
  Policy policy{.enforced = arguments.at(0) != "lax",
                .file_size = Bytes{std::stoull(arguments.at(1))},
                .address_space = Bytes{std::stoull(arguments.at(2))}};
  for (const std::string& path : std::span(arguments).subspan(3)) {
    if (path.starts_with('r')) policy.readable.emplace_back(path.substr(1));
    if (path.starts_with('w')) policy.writable.emplace_back(path.substr(1));
    if (path.starts_with('h')) policy.hidden = path.substr(1);
    if (path == "t") policy.is_for_tool = true;
  }
  return policy;
}

bool holds_devices(const fs::path& path) {
  return path.native().starts_with("/dev/") && !path.native().starts_with("/dev/shm");
}

std::vector<fs::path> paths_in(const char* variable) {
  const char* value = std::getenv(variable);
  std::vector<fs::path> paths;
  for (const std::string& path : split(value != nullptr ? value : "", ':')) {
    if (path.starts_with('/')) paths.emplace_back(path);
  }
  return paths;
}

std::vector<fs::path> install_folders(const fs::path& prefix) {
  std::vector<fs::path> folders;
  for (const char* part :
       {"bin", "include", "lib", "lib64", "libexec", "nvvm", "targets", "x86_64-conda-linux-gnu"})
    folders.push_back(prefix / part);
  return folders;
}

std::vector<fs::path> library_paths() {
  std::vector<fs::path> paths = paths_in("LD_LIBRARY_PATH");
  paths.insert(paths.end(), {"/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib", "/etc/ld.so.cache",
                             "/etc/alternatives"});
  return paths;
}

}  // namespace opjudge
