// When sampling stops.
#include "harness/referee/stopping_rule.hpp"

#include "tests/support/support.hpp"

namespace opjudge::testing {
namespace {

std::size_t samples_taken(double floor, const std::function<double(std::size_t)>& time) {
  StoppingRule rule(1000 / floor, 0.01);
  while (!rule.satisfied()) rule.add(Microseconds{time(rule.count())});
  return rule.count();
}

TEST(StoppingRule, TakesSevenOfASteadyCallWhateverItsFirst) {
  EXPECT_EQ(samples_taken(5, [](std::size_t i) { return i == 0 ? 1e6 : 10; }), 7);
}

TEST(StoppingRule, BeingSlowDoesNotShortenANoisyRun) {
  EXPECT_EQ(samples_taken(5, [](std::size_t i) { return 10.0 * static_cast<double>(1 + i); }), 41);
  EXPECT_EQ(samples_taken(5, [](std::size_t i) { return 1e6 * static_cast<double>(1 + i); }), 41);
}

TEST(StoppingRule, ALargeCaseGoesOnOnlyWhileItsCallsAreQuick) {
  EXPECT_EQ(samples_taken(2000, [](std::size_t i) { return 5000.0 * static_cast<double>(1 + i); }), 7);
  EXPECT_EQ(samples_taken(2000, [](std::size_t i) { return static_cast<double>(1 + i); }), 41);
}

TEST(StoppingRule, ReportsTheMedianAndItsInterval) {
  StoppingRule rule(200, 0.01);
  for (const double time : {1000, 9, 10, 1, 11, 12, 8}) rule.add(Microseconds{time});
  EXPECT_EQ(rule.median(), Microseconds{10});
  EXPECT_DOUBLE_EQ(rule.noise(), 0.2);
}

}  // namespace
}  // namespace opjudge::testing
