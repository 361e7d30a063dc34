// Entries and leaderboards for a terminal.
#pragma once

#include <string>

#include "scoring/ranking/ranking.hpp"
#include "scoring/reports/table.hpp"

namespace opjudge {

std::string to_text(const Entry& entry, const Palette& palette);
std::string to_text(const Leaderboard& leaderboard, const Palette& palette);

std::string title_of(const Board& board);

// The headings of a case's columns, and its cells under them.
Strings case_headings(const Case& subject);
Strings case_cells(const Case& subject);

}  // namespace opjudge
