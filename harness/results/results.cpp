// A results folder as a whole.
#include "harness/results/results.hpp"

#include <fmt/format.h>

#include <array>
#include <fstream>
#include <map>
#include <set>

#include "harness/compat/performance_file.hpp"
#include "harness/results/kept_files.hpp"
#include "harness/results/public_view.hpp"
#include "scoring/ranking/marks.hpp"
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
      observer.warn(
          fmt::format("'{}' under `{}` is no team with an entry{}", name, key, hint_at_nearest(name, teams)));
  };
  for (const std::string& guest : rules.guests) check("guests", guest);
  for (const Disqualification& ban : rules.disqualified) {
    if (ban.carried_from.empty()) {
      check("disqualified", ban.team);
    } else if (known.contains(folded(ban.team))) {
      observer.warn(
          fmt::format("'{}' is disqualified by the file of '{}', which this contest extends; to begin afresh, "
                      "write `disqualified: none`",
                      ban.team, ban.carried_from));
    }
  }
}

// What the contest had said goes, and what it says now comes. What only the final's own file says stays.
void pass_on_to_final(const RankingRules& before, const RankingRules& now, RankingRules& of_final) {
  std::erase_if(of_final.guests,
                [&](const std::string& team) { return !before.competes(team) || !now.competes(team); });
  std::ranges::copy(now.guests, std::back_inserter(of_final.guests));
  std::erase_if(of_final.disqualified, [&](const Disqualification& ban) {
    return before.disqualification_of(ban.team, ban.operator_name) != nullptr ||
           now.disqualification_of(ban.team, ban.operator_name) != nullptr;
  });
  std::ranges::copy(now.disqualified, std::back_inserter(of_final.disqualified));
}

}  // namespace

void require_results(const fs::path& folder) {
  if (!fs::is_directory(folder / "entries") && !read_stored_rules(folder))
    throw InputError(folder.string() + " is no folder of results; the commands score and serve make one");
}

// The database's version is at a fixed place in SQLite's header, so a build that lacks SQLite can tell too.
bool has_uploads_outside_record(const fs::path& results) {
  constexpr std::streamoff place_of_version = 60;
  std::array<char, 4> version{};
  std::ifstream database(service_database(results), std::ios::binary);
  return database.seekg(place_of_version).read(version.data(), version.size()) && version.back() < 2;
}

Record open_record(RecordReader reader, StoredRules rules, const TimeSource& time) {
  return {std::move(reader), std::move(rules), write_performance_file, time};
}

void adopt_rules(const Record& record) {
  if (std::optional<StoredRules> of_final = read_stored_rules(final_folder(record.path()))) {
    pass_on_to_final(read_stored_rules(record.path()).value_or(StoredRules{}).ranking, record.rules().ranking,
                     of_final->ranking);
    write_stored_rules(final_folder(record.path()), *of_final);
  }
  record.adopt_rules();
}

Strings merge_results(const Record& record, const fs::path& other) {
  Strings complaints = record.merge(other, has_sound_copy);
  const auto merge_part = [&](const Record& part, const fs::path& from) {
    std::ranges::move(part.merge(from, has_sound_copy), std::back_inserter(complaints));
  };
  if (fs::exists(tests_folder(other)))
    merge_part(Record(RecordReader(tests_folder(record.path())), record.rules()), tests_folder(other));
  if (const std::optional<StoredRules> theirs = read_stored_rules(final_folder(other))) {
    const fs::path folder = final_folder(record.path());
    StoredRules rules = read_stored_rules(folder).value_or(*theirs);
    pass_on_to_final(read_stored_rules(other).value_or(StoredRules{}).ranking, record.rules().ranking,
                     rules.ranking);
    write_stored_rules(folder, rules);
    merge_part(open_record(RecordReader(folder), rules), final_folder(other));
  }
  if (lifted_freeze(other) > lifted_freeze(record.path())) lift_freeze(record.path(), lifted_freeze(other));
  return complaints;
}

Leaderboard leaderboard_of(const StandingEntries& standing, const StoredRules& rules) {
  Leaderboard leaderboard = rank_entries(standing.entries, rules.ranking, standing.remeasurements);
  leaderboard.host_backend = all_backends().front().name;
  leaderboard.versions = standing.versions;
  mark_waiting(leaderboard, standing.waiting);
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

Leaderboard read_leaderboard(const RecordReader& record, const StoredRules& rules, Observer& observer) {
  return rank_standing(read_standing(record, rules), record.path(), rules, observer);
}

Leaderboard write_reports(const Record& record, const std::function<StandingEntries()>& read, Observer& observer) {
  const Descriptor turn = record.claim({"reports"}, true);
  Leaderboard leaderboard = rank_standing(read(), record.path(), record.rules(), observer);
  write_reports(record.path(), record.rules().contest, leaderboard);
  return leaderboard;
}

Leaderboard publish(const Record& record, Observer& observer) {
  const fs::path folder = final_folder(record.path());
  if (const std::optional<StoredRules> of_final = read_stored_rules(folder)) {
    publish(open_record(RecordReader(folder), *of_final), observer);
    note_change(record.path(), {});
  }
  return write_reports(record, [&] { return record.refresh(); }, observer);
}

}  // namespace opjudge
