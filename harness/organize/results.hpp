// A results folder as a whole: its rules, its final and its reports.
#pragma once

#include <memory>
#include <optional>

#include "harness/contest/contest.hpp"
#include "harness/judge/observer.hpp"
#include "scoring/ranking/ranking.hpp"
#include "scoring/record/record.hpp"

namespace opjudge {

inline constexpr std::string_view final_suffix = ", final";  // of its contest's name
inline fs::path final_folder(const fs::path& results) { return results / "final"; }

// Throws InputError if it is no folder of results.
void require_results(const fs::path& folder);

// One that also writes the MACA contest's own report for each entry. Nothing is written yet.
std::unique_ptr<Record> open_record(const fs::path& folder, StoredRules rules,
                                    const TimeSource& time = system_time());

// Makes the record's rules the folder's own, and keeps a copy of the contest that they are of, if that is given.
// Guests and disqualifications reach its final too.
void adopt_rules(const Record& record, const Contest* contest);

// Ranks what stands, and writes nothing.
Leaderboard read_leaderboard(const RecordReader& record, const StoredRules& rules, Observer& observer);

// The same of what had arrived by that timestamp, and with nothing of a final.
Leaderboard read_frozen_leaderboard(const RecordReader& record, const StoredRules& rules,
                                    const std::string& freeze);

// Brings entries/ and every report up to date, in the folder and in its final.
Leaderboard publish(const Record& record, Observer& observer);

struct TodaysRules {
  Contest contest;
  RulesOrigin origin;
};

// The contest that a folder was last scored under, as its file is now: in the current folder, or where it was.
// Where it is in neither place, or with `only_kept`, from the folder's copy. A `file` that is not empty is read
// instead.
TodaysRules todays_rules(const fs::path& results, const fs::path& file, Catalogue& catalogue,
                         bool only_kept = false);

}  // namespace opjudge
