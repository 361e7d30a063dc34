// What the headings of a roster mean, as spreadsheets, Canvas and Moodle write them.
#pragma once

#include "service/store/teams.hpp"

namespace opjudge::service {

bool is_known_heading(const std::string& cell);
std::optional<std::size_t> group_column(const Strings& header);
// Those that name a team: the group's, or else the person's.
std::vector<std::size_t> naming_columns(const Strings& header);

// Each kind of id that the row has, with its folded value, the most telling first.
Columns ids_of(const Columns& row);
std::string name_of_person(const Columns& row);   // may be empty
std::string describe_person(const Columns& row);  // the name, or else an id; empty if the row names nobody

}  // namespace opjudge::service
