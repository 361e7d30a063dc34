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

// A letter for each call: f is fenced, b is bare, n is nearly bare, and x is one whose time does not count.
std::string calls_of(BareCalls& calls, int count, const std::function<BareFit(int, bool)>& fit) {
  std::string letters;
  for (int call = 0; call < count; ++call) {
    const device::Clocking clocking = calls.next();
    const bool is_bare = clocking != device::Clocking::fenced;
    const bool counts = calls.note(fit(call, is_bare));
    letters += !counts ? "x" : !is_bare ? "f" : clocking == device::Clocking::bare ? "b" : "n";
  }
  return letters;
}

TEST(BareCalls, ALongCallCostsOneFencedCall) {
  BareCalls calls(BareFit::fit);
  EXPECT_EQ(calls_of(calls, 8, [](int call, bool) { return call == 3 ? BareFit::unfit : BareFit::fit; }),
            "bbbxfbbb");
}

TEST(BareCalls, ACallThatIsQueuedLateCostsOneNearlyBareCall) {
  BareCalls calls(BareFit::fit);
  EXPECT_EQ(calls_of(calls, 6, [](int call, bool) { return call == 2 ? BareFit::queued_late : BareFit::fit; }),
            "bbxnbb");
}

TEST(BareCalls, AnEntryThatWaitsForTheDeviceOrTakesLongWastesNoCall) {
  BareCalls calls;
  EXPECT_EQ(calls_of(calls, 4, [](int, bool) { return BareFit::unfit; }), "ffff");
  EXPECT_EQ(calls_of(calls, 4, [](int, bool) { return BareFit::queued_late; }), "fnnn");
}

TEST(BareCalls, AnEntryThatWaitsAndEndsWithACopyIsFenced) {
  BareCalls calls(BareFit::queued_late);
  const auto leaves = [](int, bool is_bare) { return is_bare ? BareFit::stopped_early : BareFit::queued_late; };
  EXPECT_EQ(calls_of(calls, 6, leaves), "xfxfff");
}

TEST(BareCalls, AnEntryThatLeavesTheDeviceMidwayIsFencedForTheRestOfTheCase) {
  const auto leaves = [](int, bool is_bare) { return is_bare ? BareFit::stopped_early : BareFit::fit; };
  BareCalls calls(BareFit::fit);
  EXPECT_EQ(calls_of(calls, 8, leaves), "xfxfffff");
  calls.begin_case();
  EXPECT_EQ(
      calls_of(calls, 8, [](int call, bool) { return call % 4 == 1 ? BareFit::stopped_early : BareFit::fit; }),
      "bxfbbxfb");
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
