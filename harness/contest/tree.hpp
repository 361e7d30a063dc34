// Finds the entries in a submissions tree: <tree>/<team>/<operator>.<ext>.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "harness/contest/operator.hpp"

namespace opjudge {

struct Language {
  std::string extension;  // in lower case, with its dot
  Strings backends;       // where it can be judged, best first
  std::string native;     // the back end that needs no mapping header; may be empty
};

// Null if the file is not one that opjudge compiles.
const Language* language_of(const fs::path& file);

// The operator that a file's name stands for, or null.
const Operator* operator_of(const fs::path& file, const Catalogue& catalogue);
std::string nearest_file_name(const fs::path& file, const Catalogue& catalogue);

std::string team_name(const fs::path& folder);

// One team's files for one operator.
struct Submission {
  std::string team;
  const Operator* op = nullptr;
  std::vector<fs::path> files;

  // The files with the best claim to a back end: none, one, or several equal ones.
  std::vector<fs::path> candidates(const std::string& backend) const;
};

struct Tree {
  std::vector<Submission> submissions;
  Strings warnings;
};

// With `only`, the other teams are passed over.
Tree scan_tree(const fs::path& root, const Catalogue& catalogue, const std::optional<Strings>& only = {});

}  // namespace opjudge
