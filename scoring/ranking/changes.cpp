// The verdicts and ranks in which two leaderboards differ.
#include "scoring/ranking/changes.hpp"

#include <array>
#include <map>

namespace opjudge {
namespace {

using Rows = std::map<std::array<std::string, 5>, Change>;

Change& row_of(Rows& rows, const Change& key) {
  return rows.try_emplace({key.backend, key.device, key.operator_name, key.variant, key.team}, key).first->second;
}

// A team is on one board of each variant, whether that is outdated or not.
void add_positions(const Leaderboard& leaderboard, Position Change::* side, Rows& rows) {
  for (const Board& board : leaderboard.boards) {
    const auto add = [&](const std::string& team, const Status& status, std::optional<int> rank) {
      Change& row = row_of(rows, {board.backend, board.device, board.operator_name, board.variant, team});
      row.*side = {status.verdict, rank};
      if (side == &Change::after) row.reason = status.reason;
    };
    for (const Placing& placing : board.ranking) add(placing.team, {}, placing.rank);
    for (const Rejection& rejection : board.unranked) add(rejection.team, rejection.status, std::nullopt);
  }
  for (const Standings& standings : leaderboard.standings) {
    for (const Placing& placing : standings.ranking)
      (row_of(rows, {standings.backend, standings.device, "", "", placing.team}).*side).rank = placing.rank;
  }
}

}  // namespace

std::string Position::text() const {
  Strings parts;
  if (verdict) parts.push_back(name_of(*verdict));
  if (rank) parts.push_back("rank " + std::to_string(*rank));
  return parts.empty() ? "-" : join(parts);
}

std::vector<Change> changes_between(const Leaderboard& before, const Leaderboard& after) {
  Rows rows;
  add_positions(before, &Change::before, rows);
  add_positions(after, &Change::after, rows);
  std::vector<Change> changes;
  for (auto& [key, row] : rows) {
    if (row.before != row.after) changes.push_back(std::move(row));
  }
  return changes;
}

}  // namespace opjudge
