// Which clock gives a case's time.
#pragma once

namespace opjudge::device {

enum class RankedClock : unsigned char {
  agreed,  // the runner's, as long as the referee's agrees with it
  // In the other two, the runner's clock is in no score.
  referees_last_round,  // a round in which the clocks disagreed was disturbed, or forged to no effect
  referees_all_rounds,  // where rounds differ by so much that a forger would gain by having a slow one dropped
};

}  // namespace opjudge::device
