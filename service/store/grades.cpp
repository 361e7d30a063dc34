// A row for each team, for a grade book.
#include "service/store/grades.hpp"

#include <nlohmann/json.hpp>

#include "base/csv.hpp"
#include "harness/organize/results.hpp"
#include "scoring/record/standing.hpp"
#include "service/store/teams.hpp"

namespace opjudge::service {
namespace {

using Histories = std::map<std::string, std::vector<TeamHistory>>;  // by folded team

// The service's, and then those that only the record knows.
std::vector<Team> teams_to_grade(const fs::path& results, const Histories& histories) {
  std::vector<Team> teams;
  if (Database::exists_in(results)) {
    Database database(results);
    teams = all_teams(database);
  }
  std::erase_if(teams, [](const Team& team) { return team.is_organizer; });
  Histories others = histories;
  for (const Team& team : teams) others.erase(folded(team.name));
  for (const auto& [name, of_team] : others) teams.push_back({of_team.front().team});
  return teams;
}

void add_points(Document& row, const Standings& standings, const std::vector<TeamHistory>& histories,
                const StoredRules& rules, const std::string& suffix) {
  const std::string team = folded(row["team"].get<std::string>());
  const auto placing =
      std::ranges::find(standings.ranking, team, [](const Placing& one) { return folded(one.team); });
  const Placing earned = placing != standings.ranking.end() ? *placing : Placing{};
  row["rank" + suffix] = earned.rank ? Document(*earned.rank) : Document();
  row["points" + suffix] = rounded(earned.points);
  for (const RankedOperator& ranked : rules.ranking.operators) {
    const auto history = std::ranges::find(histories, ranked.name, &TeamHistory::operator_name);
    const JudgingSummary* standing =
        history != histories.end() ? standing_judging(*history, standings.device, rules) : nullptr;
    row[ranked.name + " points" + suffix] =
        earned.earnings.contains(ranked.name) ? rounded(earned.earnings.at(ranked.name)) : 0;
    row[ranked.name + " verdict" + suffix] = standing != nullptr ? name_of(standing->ruling.verdict) : "";
  }
}

void add_activity(Document& row, const std::vector<TeamHistory>& histories) {
  std::size_t count = 0;
  std::string last;
  for (const TeamHistory& history : histories) {
    for (const SubmissionRecord& submission : history.submissions) {
      if (!submission.withdrawal) ++count, last = std::max(last, submission.submitted_at);
    }
  }
  row.update({{"submissions", count}, {"last_submitted_at", last}});
}

}  // namespace

Document read_grades(const fs::path& results, Observer& observer) {
  if (!Database::exists_in(results)) require_results(results);
  const StoredRules rules = read_stored_rules(results).value_or(StoredRules{});
  const RecordReader record(results);
  std::vector<Standings> all_standings = read_leaderboard(record, rules, observer).standings;
  if (all_standings.empty()) all_standings.emplace_back();
  Histories histories;
  for (StoredHistory& history : record.histories()) {
    if (!history.team.empty() && history.team != reference_team)
      histories[folded(history.team)].push_back(std::move(history));
  }

  const std::vector<Team> teams = teams_to_grade(results, histories);
  Document rows = Document::array();
  Strings headings;
  for (const Team& team : teams) {
    for (const auto& [heading, value] : team.details) {
      if (!contains(headings, heading)) headings.push_back(heading);
    }
  }
  for (const Team& team : teams) {
    Document& row = rows.emplace_back(Document{{"team", team.name}});
    for (const Standings& standings : all_standings)
      add_points(row, standings, histories[folded(team.name)], rules,
                 all_standings.size() > 1 ? " on " + standings.backend + " " + standings.device : "");
    add_activity(row, histories[folded(team.name)]);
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
