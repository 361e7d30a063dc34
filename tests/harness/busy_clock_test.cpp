// What counts against a limit while other work has the cores.
#include "harness/sandbox/process/busy_clock.hpp"

#include <list>
#include <thread>

#include "base/parallel.hpp"
#include "harness/sandbox/process/child.hpp"
#include "tests/support/support.hpp"

namespace opjudge::testing {
namespace {

Command on_one_core(const std::string& script) {
  return {{"/usr/bin/taskset", "-c", std::to_string(allowed_cores().back()), "/bin/sh", "-c", script}, {}, {}, {}};
}

// The share of two seconds that is counted for `script`, beside nine others that spin on its core.
double share_counted(const std::string& script, bool has_rivals) {
  std::list<Child> rivals;
  while (rivals.size() < 9) rivals.emplace_back(on_one_core("while :; do :; done"));
  const Child child(on_one_core(script));
  const auto start = Clock::now();
  BusyClock clock(child.id());
  Seconds counted{0};
  while (Clock::now() - start < Seconds{2}) {
    std::this_thread::sleep_for(Seconds{0.02});
    counted += clock.lap(has_rivals);
  }
  return counted / (Clock::now() - start);
}

TEST(BusyClock, CountsWhatAGroupGetsOfTheCoreThatItWaitsFor) {
  const double share = share_counted("(while :; do :; done) & wait", true);
  EXPECT_GT(share, 0.05);
  EXPECT_LT(share, 0.3);
}

TEST(BusyClock, CountsAllTheTimeOfAGroupThatSleeps) { EXPECT_GT(share_counted("exec sleep 60", true), 0.8); }

TEST(BusyClock, CountsAllTheTimeOfAGroupThatIsToBeAlone) {
  EXPECT_GT(share_counted("while :; do :; done", false), 0.9);
}

}  // namespace
}  // namespace opjudge::testing
