// What the public may see of a contest. The service's routes and `board --public` both ask here.
#pragma once

#include "harness/results/results.hpp"

namespace opjudge {

// Until then, nothing of its operators may be shown.
inline bool has_opened(const ContestTimes& times, const std::string& now) { return now >= times.first_opening(); }
Strings unopened_operators(const StoredRules& rules, const std::string& now);

// The timestamp at which the public board stands still. Empty before then, and once the freeze is lifted.
std::string frozen_at(const fs::path& results, const ContestTimes& times, const std::string& now);
// Freezes the board at that time, whatever the contest file says.
void impose_freeze(const fs::path& results, const std::string& time);
void remove_imposed_freeze(const fs::path& results);
// Lifts the contest file's. A freeze at another time is a new one.
void lift_freeze(const fs::path& results, const std::string& freeze);
std::string lifted_freeze(const fs::path& results);  // empty if none was

// Throws Unavailable if the contest has a freeze, and this machine cannot hide a results folder from submissions.
// They could then tell from its files' times when a rival has improved.
void require_hidden_while_frozen(const ContestTimes& times);

// `read` gives what stands among all that had arrived by a timestamp, or with an empty one, among all.
Leaderboard public_leaderboard(const fs::path& results, const StoredRules& rules, const std::string& now,
                               const std::function<StandingEntries(const std::string& until)>& read,
                               Observer& observer);

// Numbers all teams but the viewer's and the guests, in the order of the standings, which tells nothing else.
void hide_names(Leaderboard& leaderboard, const std::string& viewer);

}  // namespace opjudge
