// A row for each team or person, for a grade book.
#include "service/store/grades.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <regex>

#include "base/csv.hpp"
#include "harness/queue/settled.hpp"
#include "harness/results/results.hpp"
#include "service/store/members.hpp"
#include "service/store/roster_columns.hpp"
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
std::vector<Team> teams_to_grade(std::vector<Team> teams, const std::map<std::string, TeamResults>& recorded,
                                 Observer& observer) {
  std::erase_if(teams, [](const Team& team) { return team.is_organizer; });
  std::set<std::string> listed;
  for (const Team& team : teams) listed.insert(folded(team.name));
  Strings unlisted;
  for (const auto& [name, team] : recorded) {
    if (!listed.contains(name)) unlisted.push_back(team.name);
  }
  if (!listed.empty() && !unlisted.empty())
    observer.warn("these teams are in no roster, so their grades reach nobody in it: " + join(unlisted) +
                  ". Name each folder as `team list` names its team.");
  for (const std::string& name : unlisted) teams.push_back({name});
  return teams;
}

Strings headings_in(const std::vector<Columns>& rows) {
  Strings headings;
  for (const Columns& row : rows) {
    for (const auto& [heading, value] : row) {
      if (!contains(headings, heading)) headings.push_back(heading);
    }
  }
  return headings;
}

void add_columns(Document& row, const Strings& headings, const Columns& columns) {
  for (const std::string& heading : headings) {
    const auto cell = std::ranges::find(columns, heading, &Columns::value_type::first);
    row[row.contains(heading) ? heading + " in the roster" : heading] = cell != columns.end() ? cell->second : "";
  }
}

// What one reading of the record gives.
struct SettledResults {
  StoredRules rules;
  StandingEntries standing;
  Grader grader;
};

SettledResults settled_results(const fs::path& results, const DeviceChoice& devices, Observer& observer) {
  std::optional<ContestFolder> folder;
  if (std::optional<LoadedContest> loaded = todays_contest_if_readable(results, {}))
    folder.emplace(results, std::move(*loaded));
  StoredRules rules = folder ? folder->rules() : read_stored_rules(results).value_or(StoredRules{});
  if (rules.backends.empty()) rules.backends = backend_names();
  SettledResults settled{.rules = rules, .grader = {rules, final_folder(results)}};
  const auto take_in = [&](const StoredHistory& history) { settled.grader.add(history); };
  if (folder) {
    DevicePool pool(devices, observer);
    settled.standing = settled_standing(*folder, {}, pool, observer, take_in);
  } else {
    settled.standing = read_standing(RecordReader(results), rules, "", take_in);
    require_nothing_waiting(settled.standing, results);
  }
  return settled;
}

// All that the rows are made from.
class GradeBook {
 public:
  GradeBook(const fs::path& results, SettledResults settled, Observer& observer)
      : rules_(std::move(settled.rules)),
        grader_(std::move(settled.grader)),
        all_standings_(rank_standing(settled.standing, results, rules_, observer).standings) {
    if (all_standings_.empty()) all_standings_.emplace_back();
    recorded_ = results_of_teams(settled.standing, all_standings_);
    if (Database::exists_in(results)) {
      Database database(results);
      warn_of_ineffective_decisions(database, rules_, observer);
      teams_ = all_teams(database);
      people_ = all_people(database);
    }
    teams_ = teams_to_grade(teams_, recorded_, observer);
    Strings ungraded;
    for (const Team& team : teams_) {
      for (const std::string& name : recorded_[folded(team.name)].skipped) {
        const auto is_empty = [&](const Standings& one) {
          return is_ungraded(team.name, name, grade(team.name, name, one));
        };
        if (std::ranges::any_of(all_standings_, is_empty)) ungraded.push_back(team.name + "/" + name);
      }
    }
    if (!ungraded.empty())
      observer.warn("these grades are left empty, since a file was skipped: " + join(ungraded));
  }

  Document rows_of_teams() {
    std::vector<Columns> details(teams_.size());
    std::ranges::transform(teams_, details.begin(), &Team::details);
    const Strings headings = headings_in(details);
    Document rows = Document::array();
    for (const Team& team : teams_) {
      const TeamResults& own = recorded_[folded(team.name)];
      Document& row = rows.emplace_back(Document{{"team", team.name}});
      for (const Standings& standings : all_standings_) add_results(row, team.name, standings);
      row.update({{"submissions", own.submissions}, {"last_submitted_at", own.last_submitted_at}});
      const Disqualification* ban = rules_.ranking.disqualification_of(team.name);
      row["disqualified"] = ban != nullptr ? ban->reason : "";
      add_columns(row, headings, team.details);
    }
    return rows;
  }

  // Canvas wants its ids in the first columns, and would take its own old grades, "NAME (NUMBER)", for new ones.
  Document rows_of_people() {
    const std::vector<Person> people = people_to_grade();
    std::vector<Columns> columns(people.size());
    std::ranges::transform(people, columns.begin(), &Person::columns);
    Strings headings = headings_in(columns);
    const std::regex old_grade(R"(.{1,300} \(\d+\)|.{0,300}(Current|Final) (Score|Grade|Points))");
    std::erase_if(headings, [&](const std::string& heading) { return std::regex_match(heading, old_grade); });
    const auto adjusted = adjusted_grades(people);
    Document rows = Document::array();
    for (std::size_t place = 0; place < people.size(); ++place) {
      const Person& person = people[place];
      Document& row = rows.emplace_back(Document::object());
      add_columns(row, headings, person.columns);
      row["team"] = join(person.present_teams(), "; ");
      for (const Standings& standings : all_standings_) {
        for (const RankedOperator& ranked : rules_.ranking.operators) {
          const auto own = adjusted.find({place, ranked.name});
          row[ranked.name + " grade" + suffix_of(standings)] =
              own != adjusted.end() ? Document(own->second) : best_grade(person, ranked.name, standings);
        }
      }
    }
    return rows;
  }

 private:
  std::string suffix_of(const Standings& standings) const {
    return all_standings_.size() > 1 ? " on " + standings.backend + " " + standings.device : "";
  }

  Grade grade(const std::string& team, const std::string& operator_name, const Standings& standings,
              const Period& period = {}) {
    const std::string& as_recorded = recorded_[folded(team)].name;
    return grader_.grade({as_recorded.empty() ? team : as_recorded, operator_name}, standings.device, period);
  }

  // What the judge could not judge is no 0.
  bool is_ungraded(const std::string& team, const std::string& operator_name, const Grade& earned) {
    return recorded_[folded(team)].skipped.contains(operator_name) && earned.is_unearned();
  }

  // Null if a file that was skipped is all that could have earned something.
  Document best_grade(const Person& person, const std::string& operator_name, const Standings& standings) {
    double best = 0;
    bool has_ungraded = false;
    for (const auto& [team, period] : person.memberships) {
      const Grade earned = grade(team, operator_name, standings, period);
      best = std::max(best, earned.value);
      has_ungraded |= is_ungraded(team, operator_name, earned);
    }
    return has_ungraded && best == 0 ? Document() : Document(best);
  }

  // By the person's place and the operator. A name that is a team's too stands for the team.
  std::map<std::pair<std::size_t, std::string>, double> adjusted_grades(const std::vector<Person>& people) const {
    std::map<std::pair<std::size_t, std::string>, double> grades;
    for (const Adjustment& adjustment : rules_.grading.adjusted) {
      const auto is_meant = [&](const Team& team) { return folded(team.name) == adjustment.team; };
      if (std::ranges::any_of(teams_, is_meant)) continue;
      const std::vector<std::size_t> places = people_called(adjustment.team, people);
      if (places.size() == 1) grades[{places.front(), adjustment.operator_name}] = adjustment.grade;
    }
    return grades;
  }

  void add_results(Document& row, const std::string& name, const Standings& standings) {
    const TeamResults& team = recorded_[folded(name)];
    const std::string suffix = suffix_of(standings);
    const Placing earned = team.placings.contains(&standings) ? *team.placings.at(&standings) : Placing{};
    row["rank" + suffix] = earned.rank ? Document(*earned.rank) : Document();
    row["points" + suffix] = rounded(earned.points);
    for (const RankedOperator& ranked : rules_.ranking.operators) {
      const auto verdict = team.verdicts.find({standings.device, ranked.name});
      row[ranked.name + " points" + suffix] =
          earned.earnings.contains(ranked.name) ? rounded(earned.earnings.at(ranked.name)) : 0;
      const std::string without_verdict = team.skipped.contains(ranked.name) ? name_of(Verdict::skipped) : "";
      row[ranked.name + " verdict" + suffix] =
          verdict != team.verdicts.end() ? name_of(verdict->second) : without_verdict;
      const Grade graded = grade(name, ranked.name, standings);
      const bool is_empty = is_ungraded(name, ranked.name, graded);
      row[ranked.name + " grade" + suffix] = is_empty ? Document() : Document(graded.value);
      row[ranked.name + " note" + suffix] = is_empty ? note_of_skipped_file : graded.note;
    }
  }

  // A team that no roster has given members counts as one person. A row that named nobody goes once it has some.
  std::vector<Person> people_to_grade() const {
    std::vector<Person> people = people_;
    std::erase_if(people, [](const Person& person) {
      return describe_person(person.columns).empty() && !person.memberships.back().period.until.empty();
    });
    std::set<std::string> with_members;
    for (const Person& person : people) {
      for (const Membership& one : person.memberships) with_members.insert(folded(one.team));
    }
    for (const Team& team : teams_) {
      if (!with_members.contains(folded(team.name))) people.push_back({team.details, {{team.name}}});
    }
    return people;
  }

  const StoredRules rules_;
  const Grader grader_;
  std::vector<Standings> all_standings_;
  std::map<std::string, TeamResults> recorded_;
  std::vector<Team> teams_;
  std::vector<Person> people_;
};

}  // namespace

Document read_grades(const fs::path& results, Observer& observer, const DeviceChoice& devices, RowFor row_for) {
  if (!Database::exists_in(results)) require_results(results);
  GradeBook book(results, settled_results(results, devices, observer), observer);
  return row_for == RowFor::team ? book.rows_of_teams() : book.rows_of_people();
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
