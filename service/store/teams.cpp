// Teams and their tokens.
#include "service/store/teams.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <set>

#include "base/errors.hpp"
#include "base/sha256.hpp"
#include "base/time_source.hpp"
#include "harness/judge/seed.hpp"
#include "service/store/members.hpp"
#include "service/store/roster.hpp"

namespace opjudge::service {
namespace {

std::vector<Team> select_teams(Database& database, const std::string& condition, const Strings& values) {
  std::vector<Team> teams;
  for (const Strings& row : database.execute(
           "SELECT name, is_organizer, token_sha256 IS NULL, added_at, details FROM teams " + condition, values)) {
    teams.push_back({row[0], row[1] == "1", row[2] == "1", row[3]});
    nlohmann::json::parse(row[4]).get_to(teams.back().details);
  }
  return teams;
}

std::optional<Team> first_team(const std::vector<Team>& teams) {
  return teams.empty() ? std::nullopt : std::optional(teams.front());
}

Strings team_names(Database& database) {
  Strings names;
  for (const Team& team : all_teams(database)) names.push_back(team.name);
  return names;
}

}  // namespace

std::optional<Team> team_named(Database& database, const std::string& name) {
  return first_team(select_teams(database, "WHERE folded_name = ?", {folded(name)}));
}

// A token has 128 random bits, so a fast hash is enough.
std::optional<Team> team_with_token(Database& database, const std::string& token) {
  return first_team(select_teams(database, "WHERE token_sha256 = ?", {sha256_hex(token)}));
}

std::vector<Team> all_teams(Database& database) { return select_teams(database, "ORDER BY rowid", {}); }

void warn_of_ineffective_decisions(Database& database, const StoredRules& rules, Observer& observer) {
  const auto check = [&](const Extension& extension, const std::string& deadline) {
    const std::string& name = extension.team;
    if (!team_named(database, name))
      observer.warn(
          fmt::format("'{}' under `extensions` is no team{}", name, hint_at_nearest(name, team_names(database))));
    if (extension.deadline <= deadline)
      observer.warn(
          fmt::format("the extension of '{}' changes nothing, since it is not later than the deadline", name));
  };
  for (const Extension& extension : rules.times.extensions) check(extension, rules.times.deadline);
  for (const OperatorTimes& own : rules.times.of_operators) {
    const std::string deadline = rules.times.window_of("", own.operator_name).deadline;
    for (const Extension& extension : own.extensions) check(extension, deadline);
  }
  if (rules.grading.adjusted.empty()) return;
  const std::vector<Person> people = all_people(database);
  Strings names = team_names(database);
  for (const Person& person : people) names.push_back(describe_person(person.columns));
  std::set<std::pair<std::size_t, std::string>> adjusted;  // a person's place, and an operator
  for (const Adjustment& adjustment : rules.grading.adjusted) {
    const std::string& name = adjustment.team;
    if (team_named(database, name)) continue;
    const std::vector<std::size_t> places = people_called(name, people);
    const std::size_t called = places.size();
    if (called == 1 && !adjusted.emplace(places.front(), adjustment.operator_name).second)
      observer.warn(fmt::format("'{}' under `adjusted` is adjusted twice in {}, and the last holds", name,
                                adjustment.operator_name));
    if (called == 0)
      observer.warn(
          fmt::format("'{}' under `adjusted` is no team or person{}", name, hint_at_nearest(name, names)));
    if (called > 1)
      observer.warn(fmt::format("'{}' under `adjusted` fits {} people, and is ignored; give an id", name, called));
  }
}

std::string add_team(Database& database, const Team& team) {
  const std::string name = checked_team_name(team.name);
  std::string token = "oj_" + fresh_seed();
  const std::vector<Strings> changed = database.execute(
      "INSERT INTO teams VALUES (?1, ?2, ?3, ?4, ?5, ?6) ON CONFLICT (folded_name) DO UPDATE "
      "SET token_sha256 = ?3, is_organizer = ?4 WHERE token_sha256 IS NULL RETURNING name",
      {folded(name), name, sha256_hex(token), team.is_organizer ? "1" : "0", system_time().timestamp(),
       nlohmann::json(team.details).dump()});
  if (changed.empty())
    throw InputError(fmt::format("the team '{}' exists; to give it a new token, revoke it and add it again", name));
  return token;
}

void revoke_team(Database& database, const std::string& name) {
  if (!database
           .execute("UPDATE teams SET token_sha256 = NULL WHERE folded_name = ? RETURNING name",
                    {folded(trim(name))})
           .empty())
    return;
  throw InputError(fmt::format("there is no team '{}'{}", name, hint_at_nearest(name, team_names(database))));
}

Strings import_teams(Database& database, const std::vector<Team>& teams, const std::string& now,
                     const std::function<void(const std::vector<IssuedToken>&)>& deliver) {
  Strings departures;
  database.transaction([&] {
    departures = update_members(database, teams, now);
    std::vector<IssuedToken> issued;
    for (const Team& team : teams) {
      if (team_named(database, team.name)) {
        database.execute("UPDATE teams SET details = ? WHERE folded_name = ?",
                         {nlohmann::json(team.details).dump(), folded(team.name)});
      } else {
        issued.push_back({team.name, add_team(database, team)});
      }
    }
    deliver(issued);
  });
  return departures;
}

}  // namespace opjudge::service
