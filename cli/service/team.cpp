// opjudge team: the teams of a served contest, and their tokens.
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "cli/console.hpp"
#include "cli/options.hpp"
#include "cli/output.hpp"
#include "service/store/grades.hpp"
#include "service/store/members.hpp"
#include "service/store/roster.hpp"

namespace opjudge::cli {
namespace {

class TeamCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.operand("ACTION", action_);
    flags.operand("DIR", folder_);
    flags.operand("NAME", subject_, false);
    flags.toggle("--organizer", organizer_, "With add: a token that sees all, rejudges and lifts the freeze");
    flags.text({"--out", "FILE", "With import: write the new tokens to this CSV file, for a mail merge"}, out_);
    flags.text({"--encoding", "NAME", "With import: that of a roster which is not Unicode, as in windows-1252"},
               encoding_);
    output_.declare(flags);
  }

  Exit run(const Flags& /*flags*/) override {
    const std::string action = spelled_choice("action", action_, {"add", "import", "list", "revoke"});
    if (subject_.empty() != (action == "list") || (organizer_ && action != "add") ||
        ((!out_.empty() || !encoding_.empty()) && action != "import"))
      throw InputError(
          "team is used as `team add DIR NAME [--organizer]`, `team revoke DIR NAME`, `team list DIR` "
          "or `team import DIR ROSTER.csv [--out FILE] [--encoding NAME]`");
    if (action == "add") add();
    if (action == "import") import_roster();
    if (action == "list") list();
    if (action == "revoke") revoke();
    return Exit::success;
  }

 private:
  const std::string& served_folder() const {
    if (!service::Database::exists_in(folder_) && !read_stored_rules(folder_))
      throw InputError(folder_ + " has no teams; add one, as with `opjudge team add " + typed_form(folder_) +
                       " my-team`");
    return folder_;
  }

  void add() const {
    const std::string name = service::checked_team_name(subject_);
    prepare_folder("DIR", folder_);
    service::Database database(folder_);
    const std::string token = service::add_team(database, {name, organizer_});
    output_.print(token + "\n", {{"team", name}, {"token", token}});
  }

  void revoke() const {
    service::Database database(served_folder());
    service::revoke_team(database, subject_);
    output_.print(fmt::format("The token of {} no longer works. Its submissions stay.\n", printable(subject_)),
                  {{"team", printable(subject_)}, {"revoked", true}});
  }

  void list() const {
    service::Database database(served_folder());
    Table table({"team", "token", "added"});
    Document document = Document::array();
    for (const service::Team& team : service::all_teams(database)) {
      table.add({team.name,
                 team.is_revoked     ? "revoked"
                 : team.is_organizer ? "an organizer's"
                                     : "valid",
                 team.added_at});
      document.push_back({{"team", team.name},
                          {"organizer", team.is_organizer},
                          {"revoked", team.is_revoked},
                          {"added_at", team.added_at}});
    }
    output_.print(table.render(Output::palette()), document);
  }

  void import_roster() const {
    const service::Roster roster =
        service::parse_roster(read_file(subject_, service::largest_roster), subject_, encoding_);
    const std::vector<service::Team>& teams = roster.teams;
    if (fs::exists(out_))
      throw InputError("--out: " + out_ + " exists, and may hold the only copy of other tokens");
    Console().note(roster.naming_headings.empty() ? "The roster has no header, so each row is a team's name."
                                                  : "The teams are named by the column '" +
                                                        join(roster.naming_headings, "' and the column '") + "'.");
    if (!roster.title.empty())
      Console().note("What stands above the header is passed over: " + shorten(join(roster.title, "; "), 200));
    if (!roster.totals.empty())
      Console().note("The last row is passed over as one of totals: " + shorten(roster.totals, 200));
    if (roster.has_unknown_members)
      Console().warn(
          "no column is known as the members' names or ids, so a change of partners cannot be followed; head one "
          "'name' or 'id'");
    if (roster.merged_rows > 0)
      Console().note(
          fmt::format("Empty cells in it, {} in all, are read as merged with the team above.", roster.merged_rows));
    prepare_folder("DIR", folder_);
    service::Database database(folder_);
    std::map<std::string, const service::Team*> by_name;
    for (const service::Team& team : teams) by_name[team.name] = &team;
    const auto deliver = [&](const std::vector<service::IssuedToken>& issued) {
      Table table({"team", "token"});
      Document rows = Document::array();
      for (const auto& [name, token] : issued) {
        table.add({name, token});
        Document& row = rows.emplace_back(Document{{"team", name}, {"token", token}});
        for (const auto& [heading, value] : by_name.at(name)->details) row.emplace(heading, value);
      }
      if (out_.empty()) {
        output_.print(issued.empty() ? "" : table.render(Output::palette()), rows);
      } else {
        write_durably(fs::absolute(out_), service::rows_to_csv(rows));
        fs::permissions(out_, fs::perms::owner_read | fs::perms::owner_write);
      }
      const std::size_t known = teams.size() - issued.size();
      Console().note(fmt::format("{} new, and {}. A token is never shown again.",
                                 counted(issued.size(), "team is", "teams are"),
                                 counted(known, "keeps its token", "keep their tokens")));
    };
    const Strings departures = service::import_teams(database, teams, system_time().timestamp(), deliver);
    for (const std::string& departure : departures)
      Console().note(departure + ", and keeps the grades earned there.");
    if (!departures.empty())
      Console().note(
          "Anyone who has left a team still knows its token: `team revoke` and `team add` make a new one.");
  }

  std::string action_, folder_, subject_, out_, encoding_;
  bool organizer_ = false;
  Output output_;
};

}  // namespace

PeriodsOfMembers periods_of_members(const fs::path& results) {
  if (!service::Database::exists_in(results)) return {};
  service::Database database(results);
  return service::periods_of_members(database);
}

std::shared_ptr<Command> team_command() { return std::make_shared<TeamCommand>(); }

}  // namespace opjudge::cli
