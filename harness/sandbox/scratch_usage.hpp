// Measures the disk space that a runner holds through its scratch folder.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <map>
#include <optional>

#include "base/descriptor.hpp"
#include "base/files.hpp"

namespace opjudge {

// A file that is removed keeps its space for as long as the runner has it open or mapped, so such files count too.
class ScratchUsage {
 public:
  // With `starts_processes`, the files that the rest of its process group holds count too.
  ScratchUsage(pid_t runner, fs::path folder, bool starts_processes);

  // Before the runner removes or replaces a file.
  void before_removal();
  // Where nobody is told before it does.
  void expect_removals() { has_removed_ = true; }
  // The regular file in the folder that one of a thread's descriptors stands for, opened as a path; else empty.
  Descriptor file_of(pid_t thread, int descriptor) const;

  // Empty if the runner has made it impossible to measure. A file or a folder counts at least 64 KiB.
  std::optional<std::uint64_t> bytes() const;

 private:
  struct OpenFile {
    bool removed = false;
    std::optional<std::uint64_t> size;  // unknown if it is only mapped
  };
  std::map<ino_t, OpenFile> open_files() const;
  void add_open_files(pid_t process, std::map<ino_t, OpenFile>& files) const;
  bool is_inside(std::string_view path) const;

  pid_t runner_;
  fs::path folder_;
  bool starts_processes_;
  bool has_removed_ = false;
  // /proc gives no size for a file that is only mapped, so we open it ourselves while it still has a name.
  std::map<ino_t, Descriptor> handles_;
};

}  // namespace opjudge
