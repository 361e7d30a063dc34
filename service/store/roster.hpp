// Reads a roster: a list of teams or students, as a spreadsheet saves it.
#pragma once

#include "service/store/teams.hpp"

namespace opjudge::service {

inline constexpr std::size_t largest_roster = std::size_t{4} << 20U;

// Without the spaces around it. Throws InputError.
std::string checked_team_name(std::string_view name);

struct Roster {
  std::vector<Team> teams;
  Strings naming_headings;           // of the columns that name the teams; empty if it has no header
  std::size_t merged_rows = 0;       // that have an empty cell there, and were given the team above
  Strings title;                     // the first cell of each row above the header
  std::string totals;                // its last row, if that is nobody's
  bool has_unknown_members = false;  // a team has several rows, and no column says who they are
};

// Rows of one team are its members. With no encoding, it must be Unicode. Throws InputError with the file and the
// line.
Roster parse_roster(std::string_view bytes, const fs::path& file, const std::string& encoding = "");

}  // namespace opjudge::service
