// A results folder as a whole.
#include "harness/organize/results.hpp"

#include <fmt/format.h>

#include <map>
#include <set>

#include "harness/compat/performance_file.hpp"
#include "harness/contest/contest_file.hpp"
#include "harness/organize/kept_files.hpp"
#include "scoring/reports/reports.hpp"

namespace opjudge {
namespace {

// Folders of the first release, and merged ones, may have them.
void warn_of_teams_spelled_twice(const std::vector<Entry>& entries, Observer& observer) {
  std::map<std::string, Strings> spellings;
  for (const Entry& entry : entries) {
    if (Strings& known = spellings[folded(entry.team)]; !contains(known, entry.team)) known.push_back(entry.team);
  }
  for (const auto& [name, teams] : spellings) {
    if (teams.size() > 1)
      observer.warn("the teams " + join(teams, " and ") +
                    " spell one name in different ways; score's flag --prune leaves one");
  }
}

void warn_of_unknown_teams(const std::vector<Entry>& entries, const RankingRules& rules, Observer& observer) {
  Strings teams;
  std::set<std::string> known;
  for (const Entry& entry : entries) {
    if (entry.team != reference_team && known.insert(folded(entry.team)).second) teams.push_back(entry.team);
  }
  const auto check = [&](const char* key, const std::string& name) {
    if (!teams.empty() && !known.contains(folded(name)))
      observer.warn(fmt::format("'{}' under `{}` is no team with an entry; the nearest is '{}'", name, key,
                                nearest(name, teams)));
  };
  for (const std::string& guest : rules.guests) check("guests", guest);
  for (const Disqualification& ban : rules.disqualified) check("disqualified", ban.team);
}

Leaderboard leaderboard_of(const StandingEntries& standing, const StoredRules& rules) {
  Leaderboard leaderboard = rank_entries(standing.entries, rules.ranking, standing.remeasurements);
  leaderboard.host_backend = all_backends().front().name;
  leaderboard.versions = standing.versions;
  return leaderboard;
}

Leaderboard rank_standing(const StandingEntries& standing, const fs::path& results, const StoredRules& rules,
                          Observer& observer) {
  for (const std::string& complaint : standing.complaints)
    observer.warn(complaint + "; this file is damaged, and is passed over");
  warn_of_teams_spelled_twice(standing.entries, observer);
  // A final has only some of the teams.
  if (!rules.contest.ends_with(final_suffix)) warn_of_unknown_teams(standing.entries, rules.ranking, observer);
  Leaderboard leaderboard = leaderboard_of(standing, rules);
  if (const std::optional<StoredRules> of_final = read_stored_rules(final_folder(results))) {
    const StandingEntries finalists = read_standing(RecordReader(final_folder(results)), *of_final);
    mark_failures_in_final(leaderboard, standing.entries, finalists.entries);
    leaderboard.final_boards = leaderboard_of(finalists, *of_final).boards;
  }
  return leaderboard;
}

// What the contest had said goes, and what it says now comes. What only the final's own file says stays.
void pass_on_to_final(const RankingRules& before, const RankingRules& now, RankingRules& of_final) {
  std::erase_if(of_final.guests,
                [&](const std::string& team) { return !before.competes(team) || !now.competes(team); });
  std::ranges::copy(now.guests, std::back_inserter(of_final.guests));
  std::erase_if(of_final.disqualified, [&](const Disqualification& ban) {
    return before.disqualification_of(ban.team) != nullptr || now.disqualification_of(ban.team) != nullptr;
  });
  std::ranges::copy(now.disqualified, std::back_inserter(of_final.disqualified));
}

// The first release named the contest's file only in its entries.
RulesOrigin origin_in_entries(const fs::path& results, const StoredRules& rules) {
  const std::vector<Entry> entries = read_standing(RecordReader(results), rules).entries;
  const auto latest =
      std::ranges::max_element(entries, {}, [](const Entry& entry) { return entry.provenance.judged_at; });
  return latest == entries.end() ? RulesOrigin{} : origin_of(*latest);
}

}  // namespace

void require_results(const fs::path& folder) {
  if (!fs::is_directory(folder / "entries") && !read_stored_rules(folder))
    throw InputError(folder.string() + " is no folder of results; the commands score and serve make one");
}

std::unique_ptr<Record> open_record(const fs::path& folder, StoredRules rules, const TimeSource& time) {
  return std::make_unique<Record>(folder, std::move(rules), write_performance_file, time);
}

void adopt_rules(const Record& record, const Contest* contest) {
  if (contest != nullptr) keep_contest(record, *contest);
  if (std::optional<StoredRules> of_final = read_stored_rules(final_folder(record.path()))) {
    pass_on_to_final(read_stored_rules(record.path()).value_or(StoredRules{}).ranking, record.rules().ranking,
                     of_final->ranking);
    write_stored_rules(final_folder(record.path()), *of_final);
  }
  record.adopt_rules();
}

Leaderboard read_leaderboard(const RecordReader& record, const StoredRules& rules, Observer& observer) {
  return rank_standing(read_standing(record, rules), record.path(), rules, observer);
}

Leaderboard read_frozen_leaderboard(const RecordReader& record, const StoredRules& rules,
                                    const std::string& freeze) {
  return leaderboard_of(read_standing(record, rules, freeze), rules);
}

Leaderboard publish(const Record& record, Observer& observer) {
  if (const std::optional<StoredRules> of_final = read_stored_rules(final_folder(record.path())))
    publish(*open_record(final_folder(record.path()), *of_final), observer);
  Leaderboard leaderboard;
  record.refresh([&](StandingEntries standing) {
    leaderboard = rank_standing(standing, record.path(), record.rules(), observer);
    standing = {};
    write_reports(record.path(), record.rules().contest, leaderboard);
  });
  return leaderboard;
}

TodaysRules todays_rules(const fs::path& results, const fs::path& file, Catalogue& catalogue, bool only_kept) {
  const std::optional<StoredRules> stored = read_stored_rules(results);
  if (!stored && !file.empty()) return {load_contest(catalogue, file, "")};
  if (!stored) throw InputError(results.string() + " does not say which contest it is of; give --contest");
  RulesOrigin origin = stored->origin;
  // In the first release, only a contest with no file had its suite's name.
  if (origin.contest_file.empty() && stored->contest != stored->suite) origin = origin_in_entries(results, *stored);
  catalogue.choose_problem_rules(origin.problem_rules);
  for (const std::string& folder : origin.operator_dirs) {
    if (fs::exists(folder)) catalogue.add(folder);
  }

  std::optional<Contest> contest;
  if (!file.empty()) contest = load_contest(catalogue, file, stored->suite);
  for (const fs::path& usual : {fs::path("contest.yaml"), fs::path(origin.contest_file)}) {
    if (contest || only_kept || origin.contest_file.empty() || !fs::exists(usual)) continue;
    contest = load_contest(catalogue, usual, stored->suite);
    if (contest->name != stored->contest) contest.reset();
  }
  if (!contest) contest = kept_contest(results, origin, stored->suite, catalogue);
  // Limits that the command line gave last time go on holding only while the file is the same.
  if (contest->digest() != origin.contest_sha256) origin.call_time = origin.memory = "";
  apply_limits(origin, *contest);
  return {std::move(*contest), origin};
}

}  // namespace opjudge
