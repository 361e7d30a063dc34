// The reference's times behind speed-ups and points.
#include "harness/judge/reference_times.hpp"

#include "tests/support/fake_contest.hpp"

namespace opjudge::testing {
namespace {

class ReferenceTimes : public FakeContest {
 protected:
  void SetUp() override {
    FakeContest::SetUp();
    setenv("OPJUDGE_CACHE", (folder() / "cache").c_str(), 1);
  }
  void TearDown() override { unsetenv("OPJUDGE_CACHE"); }

  VariantResult judged() {
    const std::unique_ptr<Device> device = machine_.open(backend_named("cpu"), 0);
    const Rules rules{&contest_, contest_.find(operator_), {}};
    const Sources sources = gather_sources({write(operator_ + ".cpp", "takes 10")}, contest_.limits.source_size);
    Entry entry = judge(Submission::of("a", rules.op(), sources), rules, *device, heard_).entry;
    add_recent_reference_times(entry, rules, *device, heard_);
    return entry.variants.at(0);
  }
};

TEST_F(ReferenceTimes, ThoseOfABusyMachineServeOnlyUntilItIsQuiet) {
  int timings = 0;
  machine_.while_sweeping = [&](const FakeMachine::Sweep& sweep) {
    timings += sweep.text == FakeMachine::default_text ? 1 : 0;
  };
  machine_.slowdown = 3;
  machine_.doubts = {"the host was busy"};
  for (int run = 0; run < 2; ++run)
    EXPECT_THAT(judged().doubts, ::testing::Contains("the reference's time was doubted"));
  EXPECT_EQ(timings, 1);

  machine_.slowdown = 1;
  machine_.doubts = {};
  for (int run = 0; run < 2; ++run) {
    const VariantResult result = judged();
    EXPECT_EQ(result.cases.at(0).reference_us, 10'000);
    EXPECT_THAT(result.doubts, IsEmpty());
  }
  EXPECT_EQ(timings, 2);
}

TEST_F(ReferenceTimes, AContestHoldsAllTeamsToTheReferencesFloor) {
  machine_.floor_us = 3000;
  send("early", {"takes 20"});
  machine_.floor_us = 2000;
  send("late", {"takes 40"});
  send("fast", {"takes 2"});
  const auto floor_of = [&](const std::string& team) { return entry(team).variants.at(0).cases.at(0).floor_us; };
  EXPECT_EQ(floor_of("early"), 3000);
  EXPECT_EQ(floor_of("late"), 3000);
  EXPECT_EQ(floor_of("fast"), 2000);  // its own time, so that it earns no more than 100 points
}

}  // namespace
}  // namespace opjudge::testing
