// A temporary folder that is cleared away even after SIGKILL, by whoever makes the next one.
#pragma once

#include <optional>

#include "base/descriptor.hpp"
#include "base/files.hpp"

namespace opjudge {

// Its owner holds a lock on it, so a folder under layout::work() that can be locked has been abandoned.
class WorkFolder {
 public:
  WorkFolder();

  const fs::path& path() const { return folder_.value().path(); }

 private:
  Descriptor lock_;
  std::optional<TemporaryFolder> folder_;
};

}  // namespace opjudge
