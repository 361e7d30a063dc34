// KernelBench's scores.
#pragma once

#include "scoring/ranking/ranking.hpp"

namespace opjudge {

// Sets each team's `fast_p`, and `of_samples`. They are over the problems that can be judged on that device, in the
// levels that have an entry. A team with no entry for one of those has it wrong.
void add_fast_p(Standings& standings, const std::vector<Board>& boards, const RankingRules& rules);

}  // namespace opjudge
