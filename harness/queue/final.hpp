// A final: the leaders of each board, measured again in alternation on one card.
#pragma once

#include "harness/judge/rules.hpp"
#include "harness/queue/settled.hpp"
#include "scoring/record/grading.hpp"

namespace opjudge {

struct FinalRequest {
  ResultScope scope;
  int places = 0;   // 0 for every team
  Contest contest;  // with operators from the folder's catalogue
  JudgeOptions options;
  DeviceChoice devices;
  bool repeats_assignments = true;  // that have had a final, whose failures this one would then replace
  PeriodsOfMembers periods_of_members;
};

struct FinalResult {
  Leaderboard leaderboard;  // of the final alone
  bool judge_failed = false;
};

// The finalists are those whom the folder ranks `places` or better in one of the operators, with the sources that
// earned the rank. They are judged under the request's contest into the folder `final`, and the reports of both are
// written. Throws Unavailable, and writes nothing, while a judging waits that could change who they are.
FinalResult hold_final(const ContestFolder& folder, FinalRequest request, Observer& observer);

// Each case takes its middle round, and a variant that failed in any round has failed.
Judging combine_rounds(const std::vector<Judging>& rounds);

}  // namespace opjudge
