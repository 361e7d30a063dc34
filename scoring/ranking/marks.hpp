// Marks on a finished leaderboard, which change no rank.
#pragma once

#include "scoring/ranking/ranking.hpp"

namespace opjudge {

// Lists them, and marks their rows.
void mark_waiting(Leaderboard& leaderboard, std::vector<WaitingEntry> waiting);

// Marks the rows whose source went on to fail in a final, whose entries are `finalists`.
void mark_failures_in_final(Leaderboard& leaderboard, const std::vector<Entry>& entries,
                            const std::vector<Entry>& finalists);

}  // namespace opjudge
