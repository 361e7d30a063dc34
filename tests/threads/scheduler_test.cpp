// The scheduler alone.
#include <future>
#include <latch>
#include <span>
#include <thread>

#include "harness/queue/scheduler/assignment_queue.hpp"
#include "tests/threads/scheduling.hpp"

namespace opjudge::testing {
namespace {

using ::testing::Each;

TEST_F(Scheduling, ADeviceThatWasSetAsideGetsAnotherTry) {
  use("cuda", {"Chip", "Chip"});
  std::vector<Assignment> teams = field(8);
  const auto reference =
      std::make_shared<const Entry>(judge(teams.back().submission, teams.back().rules, *devices_[1], heard_).entry);
  teams.pop_back();
  for (Assignment& team : teams) team.rules.options.reference = reference;
  Scheduler scheduler(devices_, results_, heard_, {.recheck_interval = Seconds{300}});
  const auto devices_that_judge = [&] {
    machine_.take_sweeps();
    scheduler.add(teams);
    scheduler.drain();
    std::set<int> numbers;
    for (const Sweep& sweep : machine_.take_sweeps()) numbers.insert(sweep.device);
    return numbers;
  };
  machine_.while_sweeping = [](const Sweep& /*sweep*/) {
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  };

  machine_.slow_devices = {0};
  EXPECT_THAT(devices_that_judge(), ElementsAre(1));
  EXPECT_EQ(&scheduler.in_use_for(*devices_[0]), devices_[1]);
  machine_.slow_devices = {};
  machine_.time.sleep(Seconds{300});
  scheduler.drain();
  EXPECT_THAT(devices_that_judge(), ::testing::Contains(0));
}

TEST_F(Scheduling, EveryDeviceWorksAfterTheReferenceAndEachEntryIsJudgedOnce) {
  use("cuda", {"Chip", "Chip", "Chip"});
  std::latch all_at_work(3);
  std::array<bool, 3> has_worked{};
  machine_.while_sweeping = [&](const Sweep& sweep) {
    if (sweep.text != FakeMachine::default_text &&
        !std::exchange(has_worked.at(static_cast<std::size_t>(sweep.device)), true))
      all_at_work.arrive_and_wait();
  };
  schedule(field(30), devices_, results_, heard_);
  EXPECT_EQ(results_.teams.at(0), "reference");
  EXPECT_THAT(results_.teams, SizeIs(31));
  EXPECT_THAT(std::set(results_.teams.begin(), results_.teams.end()), SizeIs(31));
}

TEST_F(Scheduling, AnAssignmentGoesToItsOwnModel) {
  use("cuda", {"Chip", "Other"});
  schedule(field(5, "Other"), devices_, results_, heard_);
  EXPECT_THAT(machine_.take_sweeps(), ::testing::AllOf(SizeIs(6), Each(::testing::Field(&Sweep::device, 1))));
}

class Forgiving final : public Results {
 public:
  void fail(const Assignment& /*assignment*/, const std::exception_ptr& /*error*/) override { ++failures; }

  std::atomic<int> failures = 0;
};

TEST_F(Scheduling, ItOutlivesFailuresAndForgetsWhatIsDone) {
  use("cuda", {"Chip", "Chip"});
  machine_.while_building = [](const std::string& text) {
    if (text.ends_with(" 3")) throw std::runtime_error("the compiler is gone");
  };
  machine_.while_sweeping = [](const Sweep& sweep) {
    if (sweep.text.ends_with(" 7")) throw InputError("a mistake in the operator");
  };
  Forgiving workload;
  Scheduler scheduler(devices_, workload, heard_);
  const auto held = std::make_shared<const Entry>();
  for (Assignment& assignment : field(20)) {
    assignment.rules.options.reference = held;
    scheduler.add({std::move(assignment)});
  }
  scheduler.drain();
  EXPECT_EQ(workload.failures, 2);
  EXPECT_THAT(workload.teams, SizeIs(19));
  EXPECT_EQ(held.use_count(), 1);
}

TEST_F(Scheduling, WithNoUsableDeviceItLeavesNoAssignmentWithoutAnAnswer) {
  machine_.unusable = {0};
  use("cuda", {"Chip"});
  Forgiving workload;
  Scheduler scheduler(devices_, workload, heard_);
  for (Assignment& assignment : field(20)) scheduler.add({std::move(assignment)});
  scheduler.drain();
  EXPECT_EQ(workload.failures, 21);
}

TEST_F(Scheduling, OneThatHangsHoldsNobodyUp) {
  machine_.has_lanes = true;
  use("cuda", {"Chip"});
  struct Counting final : Results {
    void finish(const Assignment& assignment, const JudgeResult& result) override {
      Results::finish(assignment, result);
      if (result.entry.team != "0" && result.entry.team != "1") others_are_done.count_down();
    }
    std::latch others_are_done{10};
  } workload;
  machine_.while_building = [&](const std::string& text) {
    if (text.ends_with(" 0")) workload.others_are_done.wait();
  };
  machine_.while_sweeping = [&](const Sweep& sweep) {
    if (sweep.text.ends_with(" 1")) workload.others_are_done.wait();
  };
  schedule(field(11), devices_, workload, heard_);
  EXPECT_THAT(std::span(workload.teams).last(2), ::testing::UnorderedElementsAre("0", "1"));
}

TEST_F(Scheduling, OneThatWasCrowdedIsJudgedAgainAlone) {
  machine_.has_lanes = true;
  use("cuda", {"Chip"});
  std::atomic<int> sweeping = 0;
  machine_.while_sweeping = [&](const Sweep& sweep) {
    const int before = sweeping++;
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
    const int after = --sweeping;
    EXPECT_TRUE(sweep.shares_device || before + after == 0) << sweep.text;
  };
  std::vector<Assignment> all = field(20);
  all[3].submission.sources.text += " crowded";
  all[6].submission.sources.text += " misled";
  all[9].submission.sources.text += " large";
  schedule(all, devices_, results_, heard_);
  EXPECT_THAT(results_.teams, SizeIs(21));
  std::map<std::string, std::vector<bool>> was_shared;
  for (const Sweep& sweep : machine_.take_sweeps()) was_shared[sweep.text].push_back(sweep.shares_device);
  EXPECT_THAT(was_shared["takes 20 for 3 crowded"], ElementsAre(true, false));
  EXPECT_THAT(was_shared["takes 20 for 6 misled"], ElementsAre(true, true, false));
  EXPECT_THAT(was_shared["takes 20 for 9 large"], ElementsAre(true, true, false));
  EXPECT_THAT(was_shared["takes 20 for 10"], ElementsAre(true));
}

TEST_F(Scheduling, OnAGpuCompilersRunWhileATeamIsMeasured) {
  use("cuda", {"Chip"});
  std::promise<void> second_is_built;
  std::vector<Assignment> two = field(2);
  two.pop_back();
  std::latch first_is_measured(1);
  machine_.while_building = [&](const std::string& text) {
    if (text.ends_with("1")) first_is_measured.wait(), second_is_built.set_value();
  };
  machine_.while_sweeping = [&](const Sweep& sweep) {
    if (sweep.text.ends_with("0")) first_is_measured.count_down(), second_is_built.get_future().wait();
  };
  schedule(two, devices_, results_, heard_);
  EXPECT_THAT(results_.teams, ElementsAre("0", "1"));
}

TEST_F(Scheduling, WhatMustWaitGoesLastAndWhatIsNotNeededIsNotJudged) {
  class Choosy final : public Results {
    Claim begin(Assignment& assignment, bool last_try) override {
      const std::string& team = assignment.submission.record.team;
      return {team == "0" && !last_try ? Claim::Kind::try_later
              : team == "1"            ? Claim::Kind::not_needed
                                       : Claim::Kind::granted};
    }
  } workload;
  use("cpu", {"Chip"});
  schedule(field(3), devices_, workload, heard_);
  EXPECT_THAT(workload.teams, ElementsAre("reference", "2", "0"));
}

TEST_F(Scheduling, AnUnusableDeviceIsLeftOutUnlessItIsTheLast) {
  use("cuda", {"Chip", "Chip"});
  machine_.unusable = {0};
  schedule(field(3), devices_, results_, heard_);
  EXPECT_THAT(results_.teams, SizeIs(4));
  EXPECT_THAT(heard_.warnings, ElementsAre("the device card 0 is left out: it is in use"));
  machine_.unusable = {0, 1};
  EXPECT_THROW(schedule(field(3), devices_, results_, heard_), Unavailable);
}

TEST_F(Scheduling, AFailureOfACompilerOrADeviceEndsTheWork) {
  use("cuda", {"Chip", "Chip"});
  const auto fail_at_five = [](const std::string& text) {
    if (text.ends_with(" 5")) throw std::length_error("the disk is full");
  };
  machine_.while_building = fail_at_five;
  EXPECT_THROW(schedule(field(20), devices_, results_, heard_), std::length_error);
  machine_.while_building = {};
  machine_.while_sweeping = [&](const Sweep& sweep) { fail_at_five(sweep.text); };
  EXPECT_THROW(schedule(field(20), devices_, results_, heard_), std::length_error);
  EXPECT_THAT(results_.teams, Not(::testing::Contains("5")));
}

TEST(LaneLimit, ShrinksToItsFirstValueWhileTheDeviceHasNoRoom) {
  LaneLimit limit(16);
  for (int judging = 0; judging < 5; ++judging) limit.note_end(true);
  limit.note_end(false);
  EXPECT_EQ(limit.usual(), 8U);
  EXPECT_EQ(limit.highest(), 8U);
  for (int judging = 0; judging < 9; ++judging) limit.note_end(false);
  EXPECT_EQ(limit.usual(), 4U);
}

TEST(LaneLimit, GrowsOnlyWhileTheDeviceHasRoom) {
  LaneLimit limit(6);
  const auto both = [&] { return std::pair<int, int>(limit.usual(), limit.highest()); };
  EXPECT_EQ(both(), std::pair(4, 6));
  limit.note_end(false);
  EXPECT_EQ(both(), std::pair(4, 4));
  limit.note_crowding();
  EXPECT_EQ(both(), std::pair(2, 2));
  limit.note_end(true);
  EXPECT_EQ(both(), std::pair(3, 6));
  for (int judging = 0; judging < 9; ++judging) limit.note_end(true);
  EXPECT_EQ(both(), std::pair(6, 6));
}

TEST_F(Scheduling, ALaneKeepsToItsOperatorAndOthersTakeOtherOperators) {
  use("cuda", {"Chip"});
  const Contest two = load_contest(
      catalogue_, write("two.yaml", "operators: {reduce_sum: {cases: {n: 9}}, dot: {cases: {n: 9}}}"), "");
  AssignmentQueue queue({.groups_by_operator = true});
  for (const char* name : {"reduce_sum", "reduce_sum", "dot"}) {
    const Rules rules{&two, two.find(name)};
    Assignment assignment{Submission::of("team", rules.op(), sources_of("takes 20")), rules, "Chip"};
    assignment.submission.program = std::make_shared<Program>();
    queue.add(assignment);
  }
  const LaneLimit limit(4);
  const auto next_after = [&](const std::string& loaded) {
    return queue.next_to_judge({*devices_[0], loaded, limit});
  };
  ASSERT_EQ(next_after("")->assignment.rules.op().name, "reduce_sum");
  AssignmentQueue::Item& first = *next_after("");
  queue.set_state(first, AssignmentQueue::State::judging, devices_[0]);
  first.assignment.rules = {};  // a batch drops them with its reply
  EXPECT_EQ(next_after("")->assignment.rules.op().name, "dot");
  EXPECT_EQ(next_after("reduce_sum")->assignment.rules.op().name, "reduce_sum");
}

}  // namespace
}  // namespace opjudge::testing
