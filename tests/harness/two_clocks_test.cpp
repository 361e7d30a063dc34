// The runner's clock against the referee's.
#include "harness/referee/two_clocks.hpp"

#include "tests/support/support.hpp"

namespace opjudge::testing {
namespace {

using enum device::RankedClock;

Seconds add(TwoClocks& clocks, double own, double refereed, double cost = 0) {
  return clocks.add(Microseconds{own}, Microseconds{refereed}, Microseconds{refereed + cost});
}

// Every call truly takes 1000 us. `claim` and `delay` are given the call's number.
TwoClocks timed(const std::function<double(int)>& claim, const std::function<double(int)>& delay,
                int* calls = nullptr) {
  TwoClocks clocks(StoppingRule(0, 1e9), Microseconds{6}, agreed);
  int call = 0;
  for (; !clocks.satisfied(); ++call) add(clocks, claim(call), 1000 + delay(call));
  if (calls != nullptr) *calls = call;
  return clocks;
}

auto always(double value) {
  return [value](int) { return value; };
}

TEST(TwoClocks, NoSteadyLieGainsMoreThanTheMargin) {
  for (int claim = 0; claim <= 1000; ++claim)
    EXPECT_GE(timed(always(claim), always(0)).believed().median().count(), 1000 - 6 - 20) << claim;
  EXPECT_EQ(timed(always(980), always(0)).believed().median().count(), 980);
}

TEST(TwoClocks, ALieInEveryCallIsAViolationAfterFourRounds) {
  int calls = 0;
  EXPECT_TRUE(timed(always(900), always(0), &calls).never_agreed(1));
  EXPECT_EQ(calls, 28);
}

TEST(TwoClocks, ALieInMostCallsGetsTheRefereesTime) {
  const TwoClocks clocks = timed([](int call) { return call % 7 == 0 ? 1000 : 1; }, always(0));
  EXPECT_EQ(clocks.believed().median().count(), 1000);
  EXPECT_FALSE(clocks.never_agreed(1));
}

TEST(TwoClocks, ANoisyRoundIsMeasuredAgain) {
  int calls = 0;
  const TwoClocks clocks = timed(always(1000), [](int call) { return call < 7 ? 5000 : 3; }, &calls);
  EXPECT_TRUE(clocks.agree());
  EXPECT_EQ(clocks.believed().median().count(), 1000);
  EXPECT_EQ(calls, 14);
}

TEST(TwoClocks, ADisturbanceOfASecondIsWaitedOut) {
  for (const auto& [ranked, due] : {std::pair{agreed, 5}, {referees_last_round, 6}}) {
    TwoClocks clocks(StoppingRule(0, 1e9), Microseconds{6}, ranked);
    for (Seconds now{0}; !clocks.satisfied();) now += add(clocks, 5, now < Seconds{1} ? 320 : 6) + Seconds{0.001};
    EXPECT_EQ(clocks.believed().median().count(), due);
  }
}

TEST(TwoClocks, WhereTheRefereesIsRankedNoClaimChangesTheTime) {
  for (const device::RankedClock ranked : {referees_last_round, referees_all_rounds}) {
    for (const double claim : {0, 900, 980, 1000, 5000}) {
      TwoClocks clocks(StoppingRule(0, 1e9), Microseconds{6}, ranked);
      while (!clocks.satisfied()) add(clocks, claim, 1000, 40);
      EXPECT_EQ(clocks.believed().median().count(), 1040) << claim;
      EXPECT_EQ(clocks.never_agreed(1), claim <= 900) << claim;
    }
  }
}

TEST(TwoClocks, WhereAllRoundsAreRankedNoClaimEndsTheSamplingOrDropsARound) {
  TwoClocks steady(StoppingRule(17, 0.02), Microseconds{200}, referees_all_rounds);
  for (int call = 0; !steady.satisfied(); ++call) add(steady, 1000, 1000.0 + 100 * (call % 2));
  EXPECT_EQ(steady.believed().count(), StoppingRule::most_samples);

  TwoClocks choosy(StoppingRule(0, 1e9), Microseconds{6}, referees_all_rounds);
  for (int call = 0; !choosy.satisfied(); ++call) add(choosy, 900, call < 21 ? 1000 : 900);
  EXPECT_EQ(choosy.believed().median().count(), 1000);
}

TEST(TwoClocks, WakingManyThreadsIsCountedAndNoViolation) {
  const TwoClocks clocks = timed(always(1000), always(2000));
  EXPECT_FALSE(clocks.never_agreed(200));
  EXPECT_EQ(clocks.believed().median().count(), 3000);
}

}  // namespace
}  // namespace opjudge::testing
