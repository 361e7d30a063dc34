// When a runner stops counting the steps of its calls.
#include "harness/backends/cuda/counting_cost.hpp"

#include "tests/support/support.hpp"

namespace opjudge::testing {
namespace {

// The call launches a kernel every 4 us, waits, and returns so long after its last launch.
bool stops_counting(int launches, bool are_timed, int way_back_us) {
  cuda::CountingCost cost;
  Clock::time_point now = Clock::now();
  cost.begin_call();
  for (int i = 0; i < launches; ++i)
    cost.note(device::HostStep::other, are_timed, now += std::chrono::microseconds{4});
  now += std::chrono::microseconds{way_back_us};
  cost.note(device::HostStep::wait, true, now);
  cost.end_call(now);
  return cost.is_too_high();
}

TEST(CountingCost, IsTooHighOnlyIfItExceedsTheWayBack) {
  EXPECT_TRUE(stops_counting(100, true, 12));
  EXPECT_FALSE(stops_counting(100, true, 45));
  EXPECT_FALSE(stops_counting(3, true, 12));
}

TEST(CountingCost, StepsWithinTheHeadStartAreFree) { EXPECT_FALSE(stops_counting(100, false, 12)); }

TEST(CountingCost, ALongLastKernelDoesNotExcuseIt) { EXPECT_TRUE(stops_counting(1000, true, 5000)); }

}  // namespace
}  // namespace opjudge::testing
