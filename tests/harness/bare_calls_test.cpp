// Which calls are bare, and what the second clock's readings of them come to.
#include "harness/referee/bare_calls.hpp"

#include "harness/referee/bare_calibration.hpp"
#include "harness/referee/clock_costs.hpp"
#include "tests/support/fake_device.hpp"
#include "tests/support/support.hpp"

namespace opjudge::testing {
namespace {

using device::BareFit;
using Reading = device::SecondClock::Reading;

struct Shown {
  BareFit fit = BareFit::fit;
  double time = 100;
  Reading reading{.was_queued = true};
};

// A letter for each call of a case: f is fenced, e is fenced early, b is bare, and x has no time.
std::string calls_of(int count, const std::function<Shown(int, bool)>& make_call) {
  BareCalls calls;
  std::string letters;
  for (int call = 0; call < count; ++call) {
    const bool is_bare = calls.next() == device::Clocking::bare;
    const bool is_early = calls.next() == device::Clocking::fenced_early;
    const Shown shown = make_call(call, is_bare || is_early);
    const bool counts = calls.note(shown.fit, Microseconds{shown.time},
                                   bare_leeway(shown.reading, Microseconds{10}), !shown.reading.was_queued);
    letters += !counts ? "x" : is_bare ? "b" : is_early ? "e" : "f";
  }
  return letters;
}

TEST(BareCalls, ACallThatTakesLongOnceCostsOneFencedCall) {
  EXPECT_EQ(calls_of(8, [](int call, bool) { return Shown{call == 3 ? BareFit::unfit : BareFit::fit}; }),
            "fbbxfbbb");
}

TEST(BareCalls, AnEntryThatAlwaysTakesLongWastesNoCall) {
  EXPECT_EQ(calls_of(4, [](int, bool) { return Shown{BareFit::unfit}; }), "ffff");
}

TEST(BareCalls, ALongCallThatWaitsIsFencedEarly) {
  const auto waits_last = [](int, bool is_early) { return Shown{BareFit::unfit, 3000, {.was_queued = is_early}}; };
  EXPECT_EQ(calls_of(5, waits_last), "feeee");
}

TEST(BareCalls, AFenceThatComesTooEarlyCostsAtMostTwoCalls) {
  const auto goes_on = [](int, bool is_early) {
    return Shown{is_early ? BareFit::stopped_early : BareFit::unfit, 3000, {.was_queued = false}};
  };
  EXPECT_EQ(calls_of(8, goes_on), "fxfxffff");
}

TEST(BareCalls, ADriverThatCannotHoldAllStreamsGetsNone) {
  BareCalls calls(/*fences_every_call=*/true);
  for (int call = 0; call < 3; ++call) {
    EXPECT_EQ(calls.next(), device::Clocking::fenced);
    EXPECT_TRUE(calls.note(BareFit::fit, Microseconds{100}, Microseconds{0}, true));
  }
}

TEST(BareCalls, AnEntryThatLeavesTheDeviceMidwayIsFencedForTheRestOfTheCase) {
  const auto leaves = [](int, bool is_bare) { return Shown{is_bare ? BareFit::stopped_early : BareFit::fit}; };
  EXPECT_EQ(calls_of(8, leaves), "fxfxffff");
  const auto seldom = [](int call, bool) { return Shown{call % 4 == 2 ? BareFit::stopped_early : BareFit::fit}; };
  EXPECT_EQ(calls_of(9, seldom), "fbxfbbxfb");
}

TEST(BareCalls, NoCallCountsThatIsShorterForHavingNoFence) {
  EXPECT_EQ(calls_of(6, [](int, bool is_bare) { return Shown{.time = is_bare ? 95.0 : 100.0}; }), "fxfxfx");
  EXPECT_EQ(calls_of(6, [](int, bool is_bare) { return Shown{.time = is_bare ? 6.0 : 7.5}; }), "fbbbbb");
}

TEST(BareCalls, AShorterCallCountsIfItLeftNoCopyUnderWay) {
  const auto returns_slowly = [](int, bool is_bare) {
    return Shown{.time = is_bare ? 25.0 : 60.0, .reading = {.left_no_copy = is_bare}};
  };
  EXPECT_EQ(calls_of(6, returns_slowly), "fbbbbb");
}

TEST(BareCalls, ACallThatWaitsMayBeShorterByTheHostsWorkOnTheFence) {
  const auto waiting = [](double time) {
    return
        [=](int, bool is_bare) { return Shown{.time = is_bare ? time : 56.0, .reading = {.was_queued = false}}; };
  };
  EXPECT_EQ(calls_of(6, waiting(50)), "fbbbbb");
  EXPECT_EQ(calls_of(6, waiting(40)), "fxfxfx");
}

TEST(BareCalls, SlowFirstCallsDoNotFenceTheRest) {
  EXPECT_EQ(calls_of(8, [](int call, bool) { return Shown{.time = call == 0 || call == 2 ? 300.0 : 100.0}; }),
            "fxfxfbbb");
}

const ClockCosts costs{.fenced = Microseconds{290}, .bare = Microseconds{280}};

TEST(ClockCosts, AForgerWhoDropsTheFenceGainsHalfAPercent) {
  for (const double time : {5.0, 200.0, 1700.0}) {
    const Reading reading{.elapsed = Microseconds{280 + time}};
    EXPECT_DOUBLE_EQ(costs.times_of(reading, true).proven.count(), time);
    EXPECT_DOUBLE_EQ(costs.times_of(reading, false).proven.count(), 0.995 * time);
  }
}

TEST(ClockCosts, ALongCallPaysNothingForItsFence) {
  EXPECT_EQ(costs.times_of({.elapsed = Microseconds{290 + 2000}}, false).proven.count(), 2000);
}

TEST(ClockCosts, WaitingForThePlacesOfOutputsIsTimedAndCastsNoDoubtOnTheRunnersClock) {
  const auto times =
      costs.times_of({.elapsed = Microseconds{290 + 2200}, .awaiting_places = Microseconds{200}}, false);
  EXPECT_EQ(times.proven.count(), 2200);
  EXPECT_EQ(times.refereed.count(), 2000);
}

TEST(ClockCosts, CopiesToTheHostAndTurnsOutsideTheCallCount) {
  EXPECT_EQ(costs.times_of({.elapsed = Microseconds{140}, .copying = Microseconds{66}}, true).proven.count(), 66);
  EXPECT_EQ(costs.times_of({.elapsed = Microseconds{285}, .unseen = Microseconds{300}}, true).proven.count(), 305);
  EXPECT_EQ(costs.times_of({.elapsed = Microseconds{285}, .unseen = Microseconds{20}}, true).proven.count(), 5);
}

// `read` is given the call's number, and the time that has gone into pauses. Readings over 500 us are disturbed.
double calibrated(BareCalibration& calibration, const std::function<double(int, Seconds)>& read) {
  int call = 0;
  const FakeTime time;
  const auto next = [&] {
    const double elapsed = read(call++, time.now().time_since_epoch());
    return BareCalibration::Reading{Microseconds{elapsed}, elapsed > 500};
  };
  return calibration.measure(next, time).value_or(Microseconds{-1}).count();
}

TEST(BareCalibration, NoDisturbanceRaisesIt) {
  const auto first = [](const std::function<double(int, Seconds)>& read) {
    BareCalibration calibration;
    return calibrated(calibration, read);
  };
  EXPECT_EQ(first([](int call, Seconds) { return call % 9 == 0 ? 600 : 283; }), 283);
  EXPECT_EQ(first([](int, Seconds paused) { return paused < Seconds{1} ? 600 : 283; }), 283);
  EXPECT_EQ(first([](int call, Seconds) { return 283 + call % 40; }), 283);
  EXPECT_EQ(first([](int, Seconds) { return 600; }), -1);
}

TEST(BareCalibration, NoiseIsAveragedOverRunnersAndAChangeOfSpeedIsFollowedAtOnce) {
  BareCalibration calibration;
  const auto runner = [&](double usual) { return calibrated(calibration, [=](int, Seconds) { return usual; }); };
  EXPECT_EQ(runner(283), 283);
  EXPECT_EQ(runner(283.5), 283);
  EXPECT_EQ(runner(280), 280);
}

}  // namespace
}  // namespace opjudge::testing
