// Who was in which team, and when.
#pragma once

#include "scoring/record/grading.hpp"
#include "service/store/teams.hpp"

namespace opjudge::service {

struct Membership {
  std::string team;
  Period period;
};

struct Person {
  Columns columns;                      // as the latest roster that lists them has them
  std::vector<Membership> memberships;  // in order of time

  Strings present_teams() const;  // none for one who has left the course
};

// The places of those whose name or one of whose ids that is, in any letter case.
std::vector<std::size_t> people_called(const std::string& name, const std::vector<Person>& people);

std::vector<Person> all_people(Database& database);  // in the order in which they were added

PeriodsOfMembers periods_of_members(Database& database);

// From `now` on, a roster's people are in the teams that it gives them, and its teams have no others. Returns a
// sentence for each who has left a team.
Strings update_members(Database& database, const std::vector<Team>& teams, const std::string& now);

}  // namespace opjudge::service
