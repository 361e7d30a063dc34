// Holds the runner's times for one case against the referee's.
#include "harness/referee/two_clocks.hpp"

#include <algorithm>

namespace opjudge {

void TwoClocks::add(Microseconds own, Microseconds refereed) {
  own_.add(own);
  refereed_.add(refereed);
  least_delay_ = std::min(least_delay_, refereed - own);
  if (!own_.satisfied() || agree() || round_ == most_rounds) return;
  ++round_;
  own_ = refereed_ = empty_;
}

// This may be lenient, since a submission that it spares is still given the referee's time.
bool TwoClocks::never_agreed(std::int64_t threads) const {
  constexpr Microseconds waking_one{50};
  return !agree() &&
         least_delay_ > 2 * margin() + static_cast<double>(std::max<std::int64_t>(threads - 1, 0)) * waking_one;
}

}  // namespace opjudge
