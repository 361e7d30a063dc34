// What a confined process may touch.
#pragma once

#include <span>
#include <vector>

#include "base/files.hpp"
#include "base/quantity.hpp"
#include "base/text.hpp"

namespace opjudge {

// A path stands for all that is beneath it. Paths that do not exist are passed over.
struct Policy {
  bool enforced = true;  // if not, only the resource limits apply
  std::vector<fs::path> readable;
  std::vector<fs::path> writable;
  Bytes file_size{};
  Bytes address_space{};       // zero for no limit, which CUDA needs
  bool local_sockets = false;  // abstract ones, until seccomp; a process sets this for itself
  fs::path hidden;             // a folder that is to look empty, but for the paths above; may be empty
  // For a profiler or a sanitizer, which needs sockets and /proc. It gets namespaces of every kind, and so sees no
  // other process, no network and no other file.
  bool is_for_tool = false;

  // For passing to the process that will apply it.
  Strings to_arguments() const;
  static Policy from_arguments(const Strings& arguments);
};

// Whether a writable path holds device nodes, which may be opened but never removed or renamed.
bool holds_devices(const fs::path& path);

// The system's shared libraries and those on LD_LIBRARY_PATH. All of /usr would be too much: a contest may live
// there.
std::vector<fs::path> library_paths();

// The parts of an install's prefix that its programs use. A whole prefix may be /usr, a home folder or the
// contest's.
std::vector<fs::path> install_folders(const fs::path& prefix);

// The absolute paths in a variable such as PATH.
std::vector<fs::path> paths_in(const char* variable);

}  // namespace opjudge
