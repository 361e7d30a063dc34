// A results folder as a whole: its parts, its leaderboard and its reports.
#pragma once

#include "harness/judge/observer.hpp"
#include "scoring/ranking/ranking.hpp"
#include "scoring/record/record.hpp"

namespace opjudge {

inline constexpr std::string_view final_suffix = ", final";  // of its contest's name
inline fs::path final_folder(const fs::path& results) { return results / "final"; }
inline fs::path tests_folder(const fs::path& results) { return results / "tests"; }
inline fs::path service_folder(const fs::path& results) { return results / "service"; }
inline fs::path service_database(const fs::path& results) { return service_folder(results) / "service.db"; }

// Throws InputError if it is no folder of results.
void require_results(const fs::path& folder);

// Whether release 0.1.0 was the last to serve it. That kept uploads in its database, and not in the record.
bool has_uploads_outside_record(const fs::path& results);

// One that also writes the MACA contest's own report for each entry. Nothing is written yet.
Record open_record(RecordReader reader, StoredRules rules, const TimeSource& time = system_time());

// Makes the record's rules the folder's own. Guests and disqualifications reach its final too.
void adopt_rules(const Record& record);

// Adds another folder's record, tests and final. Returns a complaint for each of its damaged files.
Strings merge_results(const Record& record, const fs::path& other);

// With nothing of a final.
Leaderboard leaderboard_of(const StandingEntries& standing, const StoredRules& rules);
// With the folder's final. The observer hears of damage and of misspelt teams.
Leaderboard rank_standing(const StandingEntries& standing, const fs::path& results, const StoredRules& rules,
                          Observer& observer);
// The same of what stands now. Nothing is written.
Leaderboard read_leaderboard(const RecordReader& record, const StoredRules& rules, Observer& observer);

// Writes the reports of what `read` returns. No other process writes them between the two.
Leaderboard write_reports(const Record& record, const std::function<StandingEntries()>& read, Observer& observer);
// Brings entries/ and every report up to date, in the folder and in its final.
Leaderboard publish(const Record& record, Observer& observer);

}  // namespace opjudge
