// A final: the leaders of each board, measured again in alternation on one card.
#pragma once

#include "harness/batch/batch.hpp"
#include "harness/batch/observer.hpp"

namespace opjudge {

// The finalists are those ranked `places` or better, with the sources that earned the rank. Their entries go to
// `out`. Returns false if the judge failed.
bool hold_final(const Batch& batch, const Leaderboard& leaderboard, int places, const Contest& contest,
                const ResultsFolder& out, Observer& observer);

}  // namespace opjudge
