// Who was in which team, and when.
#include "service/store/members.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <set>

#include "service/store/roster_columns.hpp"

namespace opjudge::service {
namespace {

// A spreadsheet that takes an id for a number drops them.
std::string without_leading_zeros(const std::string& value) {
  const bool is_number = !value.empty() && value.find_first_not_of("0123456789") == std::string::npos;
  return is_number ? value.substr(std::min(value.find_first_not_of('0'), value.size() - 1)) : value;
}

Columns comparable_ids(const Columns& columns) {
  Columns ids = ids_of(columns);
  for (auto& [kind, value] : ids) value = without_leading_zeros(value);
  return ids;
}

// The grade book's system knows the id as it was.
Columns with_earlier_zeros(Columns columns, const Columns& earlier) {
  for (auto& [heading, value] : columns) {
    const auto cell = std::ranges::find(earlier, heading, &Columns::value_type::first);
    if (cell != earlier.end() && without_leading_zeros(cell->second) == value) value = cell->second;
  }
  return columns;
}

// Finds the people of earlier rosters again, by any id that the two rosters share, or else by name.
class PeopleIndex {
 public:
  explicit PeopleIndex(const std::vector<Person>& people) : people_(people) {
    for (std::size_t place = 0; place < people.size(); ++place) {
      for (const auto& id : comparable_ids(people[place].columns)) by_id_[id].push_back(place);
      by_name_[folded(name_of_person(people[place].columns))].push_back(place);
    }
  }

  // `has_namesake` says that the new roster has the name twice. Then only the team tells them apart.
  std::optional<std::size_t> find(const Columns& columns, const std::string& team, bool has_namesake) const {
    for (const auto& id : comparable_ids(columns)) {
      const auto found = by_id_.find(id);
      if (found != by_id_.end() && found->second.size() == 1 && !is_another(found->second.front(), columns))
        return found->second.front();
    }
    const std::string name = folded(name_of_person(columns));
    const auto found = by_name_.find(name);
    if (found == by_name_.end()) return std::nullopt;
    const bool name_is_enough = !name.empty() && !has_namesake && found->second.size() == 1;
    for (const std::size_t place : found->second) {
      const bool is_in_team = folded(people_[place].memberships.back().team) == folded(team);
      if ((name_is_enough || is_in_team) && !is_another(place, columns)) return place;
    }
    return std::nullopt;
  }

 private:
  // By the most telling id that both have.
  bool is_another(std::size_t place, const Columns& columns) const {
    const Columns known = comparable_ids(people_[place].columns);
    for (const auto& [kind, value] : comparable_ids(columns)) {
      const auto same_kind = std::ranges::find(known, kind, &Columns::value_type::first);
      if (same_kind != known.end()) return same_kind->second != value;
    }
    return false;
  }

  const std::vector<Person>& people_;
  std::map<Columns::value_type, std::vector<std::size_t>> by_id_;
  std::map<std::string, std::vector<std::size_t>> by_name_;
};

void store(Database& database, std::size_t place, const Person& person) {
  std::vector<Strings> memberships;
  memberships.reserve(person.memberships.size());
  for (const auto& [team, period] : person.memberships) memberships.push_back({team, period.from, period.until});
  database.execute(
      "INSERT OR REPLACE INTO people VALUES (?, ?, ?)",
      {std::to_string(place), nlohmann::json(person.columns).dump(), nlohmann::json(memberships).dump()});
}

// For each of the roster's people, by their place in `people`, the teams that list them. New ones are added there.
std::map<std::size_t, Strings> teams_of_people(const std::vector<Team>& teams, std::vector<Person>& people) {
  const std::vector<Person> earlier = people;
  const PeopleIndex index(earlier);
  std::map<std::string, int> namesakes;
  for (const Team& team : teams) {
    for (const Columns& member : team.members) ++namesakes[folded(name_of_person(member))];
  }
  std::map<std::size_t, Strings> listed;
  for (const Team& team : teams) {
    for (const Columns& member : team.members) {
      std::optional<std::size_t> place =
          index.find(member, team.name, namesakes[folded(name_of_person(member))] > 1);
      if (!place || contains(listed[*place], team.name)) {
        place = people.size();
        people.emplace_back();
      }
      people[*place].columns = with_earlier_zeros(member, people[*place].columns);
      listed[*place].push_back(team.name);
    }
  }
  return listed;
}

}  // namespace

Strings Person::present_teams() const {
  Strings teams;
  for (const auto& [team, period] : memberships) {
    if (period.until.empty()) teams.push_back(team);
  }
  return teams;
}

std::vector<std::size_t> people_called(const std::string& name, const std::vector<Person>& people) {
  const std::string wanted = folded(name);
  std::vector<std::size_t> places;
  for (std::size_t place = 0; place < people.size(); ++place) {
    const Columns& columns = people[place].columns;
    const bool has_id = std::ranges::count(comparable_ids(columns), without_leading_zeros(wanted),
                                           &Columns::value_type::second) > 0;
    if (has_id || folded(name_of_person(columns)) == wanted) places.push_back(place);
  }
  return places;
}

std::vector<Person> all_people(Database& database) {
  std::vector<Person> people;
  for (const Strings& row : database.execute("SELECT columns, memberships FROM people ORDER BY place")) {
    Person& person = people.emplace_back(Person{nlohmann::json::parse(row[0]).get<Columns>()});
    for (const Strings& one : nlohmann::json::parse(row[1]).get<std::vector<Strings>>())
      person.memberships.push_back({one.at(0), {one.at(1), one.at(2)}});
  }
  return people;
}

PeriodsOfMembers periods_of_members(Database& database) {
  PeriodsOfMembers periods;
  for (const Person& person : all_people(database)) {
    for (const auto& [team, period] : person.memberships) periods[folded(team)].push_back(period);
  }
  return periods;
}

Strings update_members(Database& database, const std::vector<Team>& teams, const std::string& now) {
  std::vector<Person> people = all_people(database);
  // A team's first named members own what it has sent so far. A row that named nobody only held their place.
  std::set<std::string> had_members;
  for (const Person& person : people) {
    for (const Membership& one : person.memberships) {
      if (!describe_person(person.columns).empty()) had_members.insert(folded(one.team));
    }
  }
  std::set<std::string> in_roster;
  for (const Team& team : teams) in_roster.insert(folded(team.name));
  std::map<std::size_t, Strings> listed = teams_of_people(teams, people);

  Strings departures;
  for (std::size_t place = 0; place < people.size(); ++place) {
    Person& person = people[place];
    Strings& joined = listed[place];
    const bool is_listed = !joined.empty();
    for (auto& [team, period] : person.memberships) {
      if (!period.until.empty()) continue;
      const bool stays =
          std::erase_if(joined, [&own = team](const std::string& one) { return folded(one) == folded(own); }) > 0;
      if (stays || (!is_listed && !in_roster.contains(folded(team)))) continue;
      period.until = now;
      if (const std::string who = describe_person(person.columns); !who.empty())
        departures.push_back(fmt::format("{} has left {}", who, team));
    }
    for (const std::string& team : joined)
      person.memberships.push_back({team, {.from = had_members.contains(folded(team)) ? now : ""}});
    store(database, place, person);
  }
  return departures;
}

}  // namespace opjudge::service
