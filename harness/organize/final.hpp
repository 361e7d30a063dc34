// A final: the leaders of each board, measured again in alternation on one card.
#pragma once

#include "harness/organize/batch.hpp"
#include "scoring/ranking/ranking.hpp"

namespace opjudge {

struct FinalResult {
  Leaderboard leaderboard;  // of the final alone
  bool judge_failed = false;
};

// The finalists are those whom the batch's record ranks `places` or better in one of the operators, with the
// sources that earned the rank. They are judged under `contest` into the record's folder `final`, and the reports
// of both are written.
FinalResult hold_final(const Batch& batch, const std::vector<const OperatorRules*>& operators, int places,
                       const Contest& contest, Observer& observer);

// Each case takes its middle round, and a variant that failed in any round has failed.
Judging combine_rounds(const std::vector<Judging>& rounds);

}  // namespace opjudge
