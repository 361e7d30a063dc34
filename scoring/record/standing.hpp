// Which judging stands. It is a pure function of a history and today's rules.
#pragma once

#include "scoring/record/stored_rules.hpp"
#include "scoring/record/versions.hpp"

namespace opjudge {

// Null if the team has nothing on that device. A failure of the judge's stands only where there is no result. With
// a timestamp, what arrived after it is left out.
const JudgingSummary* standing_judging(const TeamHistory& history, const std::string& device,
                                       const StoredRules& rules, const std::string& until = "");

// The reference has only its latest version.
Keep keep_for(const TeamHistory& history, const StoredRules& rules);

// The judging whose conditions are the team's present ones: only results under those are held against each other.
// `contest_rules` are today's. Null if nothing has been judged.
const JudgingSummary* leading_judging(const Versions& versions, const std::string& contest_rules);

// The one that `keep` chooses among the results under those conditions. Null if there is none.
const JudgingSummary* chosen_result(const Versions& versions, const std::string& conditions, Keep keep,
                                    Points points);

}  // namespace opjudge
