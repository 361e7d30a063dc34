// Teams and their tokens. Only a token's hash is stored.
#pragma once

#include <optional>

#include "harness/judge/observer.hpp"
#include "scoring/record/contest_times.hpp"
#include "service/store/database.hpp"

namespace opjudge::service {

struct Team {
  std::string name;
  bool is_organizer = false;
  bool is_revoked = false;
  std::string added_at;
  std::vector<std::pair<std::string, std::string>> details;  // the roster's other columns, under their headings
};

// Names that differ only in letter case or normal form are one team.
std::optional<Team> team_named(Database& database, const std::string& name);
std::optional<Team> team_with_token(Database& database, const std::string& token);
std::vector<Team> all_teams(Database& database);  // in the order in which they were added

// A misspelt one would cost its team the extension.
void warn_of_unknown_extensions(Database& database, const ContestTimes& times, Observer& observer);

// Returns its token. A team that was revoked gets a new one; for any other that exists, it throws InputError.
std::string add_team(Database& database, const Team& team);
void revoke_team(Database& database, const std::string& name);

struct IssuedToken {
  std::string team;
  std::string token;
};

// Adds those that are new; the others keep their tokens and get the new details. Nothing changes if `deliver`
// throws, so no token is lost.
void import_teams(Database& database, const std::vector<Team>& teams,
                  const std::function<void(const std::vector<IssuedToken>&)>& deliver);

}  // namespace opjudge::service
