// Whose results a folder holds, and how they are ranked: DIR/charter.yaml.
#pragma once

#include <optional>

#include "base/files.hpp"
#include "scoring/ranking.hpp"

namespace opjudge {

struct Charter {
  std::string contest;
  std::string suite;  // empty where the contest file's own cases are ranked
  bool keep_best = false;
  RankingRules ranking;

  // Throws InputError unless `other` is of the same contest and suite.
  void require_same(const Charter& other, const fs::path& folder) const;
};

// Empty for a new folder, or one from a release that wrote no charter.
std::optional<Charter> read_charter(const fs::path& results);
void write_charter(const fs::path& results, const Charter& charter);

// For a folder that has none: every operator weighs 1.
Charter implied_charter(const std::vector<Entry>& entries);

}  // namespace opjudge
