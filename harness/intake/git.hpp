// What opjudge asks of git.
#pragma once

#include "base/files.hpp"
#include "base/text.hpp"

namespace opjudge {

// The commit that is checked out there; empty outside a repository.
std::string commit_at(const fs::path& folder);

// The repository around the current folder, and a ref in it. Each function throws InputError where git fails.
class GitBase {
 public:
  explicit GitBase(const std::string& ref);

  const fs::path& root() const { return root_; }
  // Paths from the root that differ between where HEAD left the base and the working tree, and untracked ones in
  // `tree`.
  Strings changes(const fs::path& tree) const;
  // Writes the base's files to folder/base, and returns that.
  fs::path extract(const fs::path& folder) const;

 private:
  fs::path root_;
  std::string commit_;
};

}  // namespace opjudge
