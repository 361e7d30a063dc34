// What the headings of a roster mean, as spreadsheets, Canvas and Moodle write them.
#pragma once

#include "service/store/teams.hpp"

namespace opjudge::service {

bool is_known_heading(const std::string& cell);
std::optional<std::size_t> group_column(const Strings& header);
// Whether it is a heading under which Canvas or Moodle lists groups; and a word of theirs for having none.
bool is_heading_of_course_system(const std::string& heading);
bool means_no_group(const std::string& cell);
// Such as Moodle's "Groups", under which a cell may list several.
bool is_heading_of_several_groups(const std::string& heading);
// Those that name a team: the group's, or else the person's.
std::vector<std::size_t> naming_columns(const Strings& header);

// Canvas heads its ids differently in a list of groups than in its grade book. This puts the latter first.
Columns with_grade_book_ids(Columns row);

// A team's row may have its members side by side, as under "Name 1", "Email 1", "Name 2" and "Email 2". Any other
// row is one person.
std::vector<Columns> people_in_row(const Columns& row);

// Each kind of id that the row has, with its folded value, the most telling first.
Columns ids_of(const Columns& row);
std::string name_of_person(const Columns& row);   // may be empty
std::string describe_person(const Columns& row);  // the name, or else an id; empty if the row names nobody

}  // namespace opjudge::service
