// Teams and their tokens. Only a token's hash is stored.
#pragma once

#include <optional>

#include "harness/judge/observer.hpp"
#include "scoring/record/stored_rules.hpp"
#include "service/store/database.hpp"

namespace opjudge::service {

using Columns = std::vector<std::pair<std::string, std::string>>;  // a roster's cells, under their headings

struct Team {
  std::string name;
  bool is_organizer = false;
  bool is_revoked = false;
  std::string added_at;
  Columns details;               // the roster's other columns, with its members' values joined
  std::vector<Columns> members;  // their rows; only in a team that was just read from a roster
};

// Names that differ only in letter case or normal form are one team.
std::optional<Team> team_named(Database& database, const std::string& name);
std::optional<Team> team_with_token(Database& database, const std::string& token);
std::vector<Team> all_teams(Database& database);  // in the order in which they were added

// Extensions and adjusted grades that have no effect, as when a name or a date is mistyped.
void warn_of_ineffective_decisions(Database& database, const StoredRules& rules, Observer& observer);

// Returns its token. A team that was revoked gets a new one; for any other that exists, it throws InputError.
std::string add_team(Database& database, const Team& team);
void revoke_team(Database& database, const std::string& name);

struct IssuedToken {
  std::string team;
  std::string token;
};

// Adds those that are new; the others keep their tokens and get the new details. Nothing changes if `deliver`
// throws, so no token is lost. Returns a sentence for each person who has left a team.
Strings import_teams(Database& database, const std::vector<Team>& teams, const std::string& now,
                     const std::function<void(const std::vector<IssuedToken>&)>& deliver);

}  // namespace opjudge::service
