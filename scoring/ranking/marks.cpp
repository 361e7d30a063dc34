// Marks on a finished leaderboard, which change no rank.
#include "scoring/ranking/marks.hpp"

#include <algorithm>
#include <set>
#include <tuple>

namespace opjudge {

void mark_waiting(Leaderboard& leaderboard, std::vector<WaitingEntry> waiting) {
  std::set<std::tuple<std::string, std::string, std::string>> entries;
  for (const WaitingEntry& one : waiting) entries.emplace(one.team, one.operator_name, one.backend);
  for (Board& board : leaderboard.boards) {
    for (Placing& placing : board.ranking) {
      if (!board.outdated && entries.contains({placing.team, board.operator_name, board.backend}))
        placing.marks.emplace_back("waiting to be judged");
    }
  }
  leaderboard.waiting = std::move(waiting);
}

void mark_failures_in_final(Leaderboard& leaderboard, const std::vector<Entry>& entries,
                            const std::vector<Entry>& finalists) {
  const auto mark = [](std::vector<Placing>& ranking, const std::string& team, const std::string& text) {
    const auto placing = std::ranges::find(ranking, team, &Placing::team);
    if (placing != ranking.end() && !contains(placing->marks, text)) placing->marks.push_back(text);
  };
  for (const Entry& finalist : finalists) {
    const bool still_stands = std::ranges::any_of(entries, [&](const Entry& entry) {
      return entry.team == finalist.team && entry.operator_name == finalist.operator_name &&
             entry.device == finalist.device && entry.source.digest == finalist.source.digest;
    });
    for (Board& board : leaderboard.boards) {
      const VariantResult* result = finalist.find(board.variant);
      if (!still_stands || board.operator_name != finalist.operator_name || board.device != finalist.device ||
          result == nullptr || !result->status.failed() || !is_result(result->status.verdict) ||
          std::ranges::count(board.ranking, finalist.team, &Placing::team) == 0)
        continue;
      mark(board.ranking, finalist.team, "failed in the final: " + name_of(result->status.verdict));
      for (Standings& standings : leaderboard.standings) {
        if (standings.device == board.device)
          mark(standings.ranking, finalist.team, "failed in the final of " + board.operator_name);
      }
    }
  }
}

}  // namespace opjudge
