// A row for each team, for a grade book.
#include "service/store/grades.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "base/csv.hpp"
#include "harness/queue/settled.hpp"
#include "harness/results/results.hpp"
#include "service/store/teams.hpp"

namespace opjudge::service {
namespace {

// What the record has of one team, under all spellings of its name.
struct TeamResults {
  std::string name;
  std::size_t submissions = 0;
  std::string last_submitted_at;
  std::map<std::pair<std::string, std::string>, Verdict> verdicts;  // by device and operator
  std::set<std::string> skipped;  // the operators for which it has a file that no device here takes
  std::map<const Standings*, const Placing*> placings;
};

// By folded name.
std::map<std::string, TeamResults> results_of_teams(const StandingEntries& standing,
                                                    const std::vector<Standings>& all_standings) {
  std::map<std::string, TeamResults> teams;
  for (const TeamActivity& activity : standing.activity) {
    TeamResults& team = teams.try_emplace(folded(activity.team), TeamResults{activity.team}).first->second;
    team.submissions += activity.submissions;
    team.last_submitted_at = std::max(team.last_submitted_at, activity.last_submitted_at);
  }
  for (const Entry& entry : standing.entries) {
    if (entry.team == reference_team) continue;
    TeamResults& team = teams[folded(entry.team)];
    team.verdicts.try_emplace({entry.device, entry.operator_name}, entry.status.verdict);
    if (entry.status.verdict == Verdict::skipped) team.skipped.insert(entry.operator_name);
  }
  for (const Standings& standings : all_standings) {
    for (const Placing& placing : standings.ranking) {
      if (placing.team != reference_team) teams[folded(placing.team)].placings.try_emplace(&standings, &placing);
    }
  }
  return teams;
}

// The service's, and then those that only the record knows.
std::vector<Team> teams_to_grade(const fs::path& results, const std::map<std::string, TeamResults>& recorded) {
  std::vector<Team> teams;
  if (Database::exists_in(results)) {
    Database database(results);
    teams = all_teams(database);
  }
  std::erase_if(teams, [](const Team& team) { return team.is_organizer; });
  std::set<std::string> listed;
  for (const Team& team : teams) listed.insert(folded(team.name));
  for (const auto& [name, team] : recorded) {
    if (!listed.contains(name)) teams.push_back({team.name});
  }
  return teams;
}

void add_points(Document& row, const Standings& standings, const TeamResults& team, const StoredRules& rules,
                const std::string& suffix) {
  const Placing earned = team.placings.contains(&standings) ? *team.placings.at(&standings) : Placing{};
  row["rank" + suffix] = earned.rank ? Document(*earned.rank) : Document();
  row["points" + suffix] = rounded(earned.points);
  for (const RankedOperator& ranked : rules.ranking.operators) {
    const auto verdict = team.verdicts.find({standings.device, ranked.name});
    row[ranked.name + " points" + suffix] =
        earned.earnings.contains(ranked.name) ? rounded(earned.earnings.at(ranked.name)) : 0;
    const std::string without_verdict = team.skipped.contains(ranked.name) ? name_of(Verdict::skipped) : "";
    row[ranked.name + " verdict" + suffix] =
        verdict != team.verdicts.end() ? name_of(verdict->second) : without_verdict;
  }
}

Strings headings_of_roster(const std::vector<Team>& teams) {
  Strings headings;
  for (const Team& team : teams) {
    for (const auto& [heading, value] : team.details) {
      if (!contains(headings, heading)) headings.push_back(heading);
    }
  }
  return headings;
}

std::pair<StoredRules, StandingEntries> settled_results(const fs::path& results, const DeviceChoice& devices,
                                                        Observer& observer) {
  if (std::optional<LoadedContest> loaded = todays_contest_if_readable(results, {})) {
    const ContestFolder folder(results, std::move(*loaded));
    DevicePool pool(devices, observer);
    return {folder.rules(), settled_standing(folder, {}, pool, observer)};
  }
  StoredRules rules = read_stored_rules(results).value_or(StoredRules{});
  if (rules.backends.empty()) rules.backends = backend_names();
  StandingEntries standing = read_standing(RecordReader(results), rules);
  require_nothing_waiting(standing, results);
  return {std::move(rules), std::move(standing)};
}

}  // namespace

Document read_grades(const fs::path& results, Observer& observer, const DeviceChoice& devices) {
  if (!Database::exists_in(results)) require_results(results);
  const auto [rules, standing] = settled_results(results, devices, observer);
  if (Database::exists_in(results)) {
    Database database(results);
    warn_of_unknown_extensions(database, rules.times, observer);
  }
  std::vector<Standings> all_standings = rank_standing(standing, results, rules, observer).standings;
  if (all_standings.empty()) all_standings.emplace_back();
  std::map<std::string, TeamResults> recorded = results_of_teams(standing, all_standings);
  const std::vector<Team> teams = teams_to_grade(results, recorded);
  const Strings headings = headings_of_roster(teams);

  const auto skipped = std::ranges::count_if(recorded, [](const auto& one) { return !one.second.skipped.empty(); });
  if (skipped > 0)
    observer.warn(
        fmt::format("files of {} of the teams were skipped, for lack of a device, and earn nothing", skipped));

  Document rows = Document::array();
  for (const Team& team : teams) {
    const TeamResults& own = recorded[folded(team.name)];
    Document& row = rows.emplace_back(Document{{"team", team.name}});
    for (const Standings& standings : all_standings)
      add_points(row, standings, own, rules,
                 all_standings.size() > 1 ? " on " + standings.backend + " " + standings.device : "");
    row.update({{"submissions", own.submissions}, {"last_submitted_at", own.last_submitted_at}});
    const Disqualification* ban = rules.ranking.disqualification_of(team.name);
    row["disqualified"] = ban != nullptr ? ban->reason : "";
    for (const std::string& heading : headings) {
      const auto detail = std::ranges::find(team.details, heading, [](const auto& one) { return one.first; });
      row[row.contains(heading) ? heading + " in the roster" : heading] =
          detail != team.details.end() ? detail->second : "";
    }
  }
  return rows;
}

std::string rows_to_csv(const Document& rows) {
  const Document first = rows.empty() ? Document{{"team", ""}} : rows.front();
  Strings headings;
  for (const auto& item : first.items()) headings.push_back(csv_text(item.key()));
  std::string text = "\xEF\xBB\xBF" + join(headings, ",") + "\r\n";
  for (const Document& row : rows) {
    Strings cells;
    for (const Document& cell : row)
      cells.push_back(cell.is_string() ? csv_text(cell.get<std::string>()) : cell.is_null() ? "" : cell.dump());
    text += join(cells, ",") + "\r\n";
  }
  return text;
}

}  // namespace opjudge::service
