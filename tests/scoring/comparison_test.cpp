// Telling two submissions apart, on made-up noise.
#include "scoring/ranking/comparison.hpp"

#include <random>

#include "tests/support/support.hpp"

namespace opjudge::testing {
namespace {

// In how many of 200 comparisons, with 2% of noise on every call and one in ten held up, the result is `result`.
int comparisons_that_say(const std::string& result, double ratio) {
  std::mt19937 random(1);
  std::normal_distribution noise(1.0, 0.02);
  int count = 0;
  for (int trial = 0; trial < 200; ++trial) {
    PairedTimes times;
    while (!enough_pairs(times, Seconds{0})) {
      for (const std::size_t side : {0U, 1U})
        times[side].push_back(1000 * (side == 0 ? ratio : 1) * noise(random) * (random() % 10 == 0 ? 3 : 1));
    }
    count += name_of(compare_times(times).result) == result ? 1 : 0;
  }
  return count;
}

TEST(Comparison, FindsThreePercentAndNothingWhereThereIsNone) {
  EXPECT_GE(comparisons_that_say("same", 1), 196);
  EXPECT_GE(comparisons_that_say("slower", 1.03), 196);
  EXPECT_GE(comparisons_that_say("faster", 0.97), 196);
}

}  // namespace
}  // namespace opjudge::testing
