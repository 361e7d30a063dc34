// Holds the runner's times for one case against the referee's.
#pragma once

#include <cstdint>
#include <optional>

#include "harness/referee/stopping_rule.hpp"

namespace opjudge {

// The runner's clock is the finer one, and is believed as long as the referee's is within a margin of it.
// Where the referee's is ranked, the runner's serves only to convict a forger.
class TwoClocks {
 public:
  static constexpr int most_rounds = 4;

  TwoClocks(const StoppingRule& rule, Microseconds margin)
      : empty_(rule), own_(rule), refereed_(rule), margin_(margin) {}

  // Before the first call. `cost` has been taken off the referee's readings, and is put back: it is an estimate,
  // and whatever it is too high by would be a forger's gain.
  void rank_referees_clock(Microseconds cost);

  // After a round whose medians disagree, another begins. Returns how long to wait for it, since rounds that follow
  // each other at once can all fall within one disturbance, such as the driver's clearing up after a killed
  // program.
  Seconds add(Microseconds own, Microseconds refereed);
  bool satisfied() const { return own_.satisfied() && (!ranked_ || ranked_->satisfied()); }

  bool agree() const { return refereed_.median() - own_.median() <= margin(); }
  const StoppingRule& own() const { return own_; }
  const StoppingRule& refereed() const { return refereed_; }
  const StoppingRule& believed() const;

  // The least that the referee's clock was late in any call of any round.
  Microseconds least_delay() const { return least_delay_; }
  // Whether that is more than noise or the waking of so many threads explains.
  bool never_agreed(std::int64_t threads) const;

  Microseconds margin() const { return margin_ + 0.02 * own_.median(); }

 private:
  StoppingRule empty_, own_, refereed_;
  std::optional<StoppingRule> ranked_;  // of all rounds, or a forger could have a slow one thrown away
  Microseconds cost_{0};
  Microseconds margin_;
  Microseconds least_delay_ = Microseconds::max();
  int round_ = 1;
};

}  // namespace opjudge
