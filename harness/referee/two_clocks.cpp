// Holds the runner's times for one case against the referee's.
#include "harness/referee/two_clocks.hpp"

#include <algorithm>
#include <array>

namespace opjudge {

void TwoClocks::rank_referees_clock(Microseconds cost) {
  ranked_ = empty_;
  cost_ = cost;
}

const StoppingRule& TwoClocks::believed() const {
  if (ranked_) return *ranked_;
  return agree() ? own_ : refereed_;
}

Seconds TwoClocks::add(Microseconds own, Microseconds refereed) {
  own_.add(own);
  refereed_.add(refereed);
  if (ranked_) ranked_->add(refereed + cost_);
  least_delay_ = std::min(least_delay_, refereed - own);
  if (!satisfied() || agree() || round_ == most_rounds) return {};
  constexpr std::array<double, most_rounds - 1> pauses{0, 0.1, 1};
  own_ = refereed_ = empty_;
  return Seconds{pauses.at(static_cast<std::size_t>(round_++ - 1))};
}

// This may be lenient, since a submission that it spares is still given the referee's time.
bool TwoClocks::never_agreed(std::int64_t threads) const {
  constexpr Microseconds waking_one{50};
  return !agree() &&
         least_delay_ > 2 * margin() + static_cast<double>(std::max<std::int64_t>(threads - 1, 0)) * waking_one;
}

}  // namespace opjudge
