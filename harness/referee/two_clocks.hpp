// Holds the runner's times for one case against the referee's.
#pragma once

#include <cstdint>

#include "harness/backends/ranked_clock.hpp"
#include "harness/referee/stopping_rule.hpp"

namespace opjudge {

// Where the referee's clock is ranked, the runner's serves only to notice a disturbance and to convict a forger.
// Elsewhere the runner's is the finer one, and is believed as long as the referee's is within a margin of it.
class TwoClocks {
 public:
  static constexpr int most_rounds = 4;

  TwoClocks(const StoppingRule& rule, Microseconds margin, device::RankedClock ranked)
      : empty_(rule), own_(rule), refereed_(rule), proven_(rule), margin_(margin), ranked_(ranked) {}

  // The last two times are those of ClockCosts. After a round whose medians disagree, another begins. Returns how
  // long to wait for it, since rounds that follow each other at once can all fall within one disturbance, such as
  // the driver's clearing up after a killed program.
  Seconds add(Microseconds own, Microseconds refereed, Microseconds proven);
  bool satisfied() const { return own_.satisfied() && (!ranks_referees() || proven_.satisfied()); }

  bool agree() const { return refereed_.median() - own_.median() <= margin(); }
  bool ranks_referees() const { return ranked_ != device::RankedClock::agreed; }
  const StoppingRule& own() const { return own_; }
  const StoppingRule& refereed() const { return refereed_; }
  const StoppingRule& believed() const;

  // The least that the referee's clock was late in any call of any round.
  Microseconds least_delay() const { return least_delay_; }
  // Whether that is more than noise or the waking of so many threads explains.
  bool never_agreed(std::int64_t threads) const;

  Microseconds margin() const { return margin_ + 0.02 * own_.median(); }

 private:
  StoppingRule empty_, own_, refereed_, proven_;
  Microseconds margin_;
  device::RankedClock ranked_;
  Microseconds least_delay_ = Microseconds::max();
  int round_ = 1;
};

// Before the round after that one.
Seconds pause_after_round(int round);

}  // namespace opjudge
