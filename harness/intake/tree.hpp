// Finds the entries in a submissions tree: <tree>/<team>/<operator>.<ext>.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "harness/judge/submission.hpp"

namespace opjudge {

// In lower case, and without its extension and the MACA contest's suffix.
std::string bare_name(const fs::path& file);
// The operator that a file's name stands for, or null.
const Operator* operator_of(const fs::path& file, const Catalogue& catalogue);
// For a file that exists: failing that, the one that a solution says it is for.
const Operator* operator_by_name_or_content(const fs::path& file, const Catalogue& catalogue);
// The name that it was probably meant to have. Empty if no operator's is near.
std::optional<std::string> nearest_file_name(const fs::path& file, const Catalogue& catalogue);

std::string team_name(const fs::path& folder);

// One team's files for one operator.
struct TeamFiles {
  std::string team;
  const Operator* op = nullptr;
  std::vector<fs::path> files;

  // The files with the best claim to a back end: none, one, or several equal ones.
  std::vector<fs::path> candidates(const Backend& backend) const;
};

struct Tree {
  std::vector<TeamFiles> entries;
  Strings warnings;
};

// Folders whose names differ only in letter case or normal form are one team. With `only`, the other teams are
// passed over.
Tree scan_tree(const fs::path& root, const Catalogue& catalogue, const std::optional<Strings>& only = {});

}  // namespace opjudge
