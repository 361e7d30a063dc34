// Holds the runner's times for one case against the referee's.
#include "harness/referee/two_clocks.hpp"

#include <algorithm>
#include <array>

namespace opjudge {

Seconds pause_after_round(int round) {
  constexpr std::array<double, TwoClocks::most_rounds - 1> pauses{0, 0.1, 1};
  return Seconds{pauses.at(static_cast<std::size_t>(round - 1))};
}

const StoppingRule& TwoClocks::believed() const {
  if (ranks_referees()) return proven_;
  return agree() ? own_ : refereed_;
}

Seconds TwoClocks::add(Microseconds own, Microseconds refereed, Microseconds proven) {
  own_.add(own);
  refereed_.add(refereed);
  proven_.add(proven);
  least_delay_ = std::min(least_delay_, refereed - own);
  if (!satisfied() || agree() || round_ == most_rounds) return {};
  own_ = refereed_ = empty_;
  if (ranked_ != device::RankedClock::referees_all_rounds) proven_ = empty_;
  return pause_after_round(round_++);
}

// This may be lenient, since a submission that it spares is still given the referee's time.
bool TwoClocks::never_agreed(std::int64_t threads) const {
  constexpr Microseconds waking_one{50};
  return !agree() &&
         least_delay_ > 2 * margin() + static_cast<double>(std::max<std::int64_t>(threads - 1, 0)) * waking_one;
}

}  // namespace opjudge
