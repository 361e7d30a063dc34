// The verdicts and ranks in which two leaderboards differ.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "scoring/ranking/ranking.hpp"

namespace opjudge {

// A team's row on a board or in the standings. Both parts are empty where it has none.
struct Position {
  std::optional<Verdict> verdict;  // always empty in the standings
  std::optional<int> rank;

  std::string text() const;  // "accepted, rank 2", or "-"
  friend bool operator==(const Position&, const Position&) = default;
};

struct Change {
  std::string backend, device;
  std::string operator_name, variant;  // empty for the standings
  std::string team;
  Position before, after;
  std::string reason;  // for the verdict after

  std::string board() const { return operator_name.empty() ? "standings" : operator_name + " " + variant; }
};

std::vector<Change> changes_between(const Leaderboard& before, const Leaderboard& after);

}  // namespace opjudge
