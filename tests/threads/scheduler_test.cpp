// The scheduler, alone and over a record. These tests run under ThreadSanitizer.
#include "harness/queue/scheduler/scheduler.hpp"

#include <future>
#include <latch>
#include <span>
#include <thread>

#include "harness/contest/contest_file.hpp"
#include "harness/queue/scoring_run.hpp"
#include "harness/results/kept_files.hpp"
#include "tests/support/fake_device.hpp"
#include "tests/support/support.hpp"

namespace opjudge::testing {
namespace {

using ::testing::Each;
using ::testing::SizeIs;
using Sweep = FakeMachine::Sweep;

class Results : public Workload {
 public:
  void finish(const Assignment& /*assignment*/, const JudgeResult& result) override {
    const std::scoped_lock lock(mutex_);
    teams.push_back(result.entry.team);
  }
  void note_drift(const Measured& measured) override {
    const std::scoped_lock lock(mutex_);
    doubted.push_back(measured.entry.team);
  }

  Strings teams, doubted;

 private:
  std::mutex mutex_;
};

class Scheduling : public InFolder {
 protected:
  void use(const char* backend, const Strings& models) {
    backend_ = &backend_named(backend);
    machine_.models = models;
    for (int number = 0; std::cmp_less(number, models.size()); ++number) {
      owned_.push_back(machine_.open(*backend_, number));
      devices_.push_back(owned_.back().get());
    }
  }

  static Sources sources_of(const std::string& text) { return {"reduce_sum.cpp", "0", text, {}, "reduce_sum.cpp"}; }

  // Teams named 0, 1 and so on, and then the reference.
  std::vector<Assignment> field(int teams, const std::string& model = "Chip") const {
    const Rules rules{&contest_, contest_.find("reduce_sum")};
    std::vector<Assignment> all;
    for (int team = 0; team < teams; ++team) {
      const std::string name = std::to_string(team);
      all.push_back({Submission::of(name, rules.op(), sources_of("takes 20 for " + name)), rules, model});
    }
    all.push_back({reference_submission(rules.op(), *devices_[0]), rules, model});
    return all;
  }

  Catalogue catalogue_;
  Contest contest_ =
      load_contest(catalogue_, write("contest.yaml", "keep: best\noperators: {reduce_sum: {cases: {n: 9}}}"), "");
  FakeMachine machine_;
  const Backend* backend_ = nullptr;
  std::vector<std::unique_ptr<Device>> owned_;
  std::vector<Device*> devices_;
  Results results_;
  Listener heard_;
};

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
  all[9].submission.sources.text += " crowded";
  schedule(all, devices_, results_, heard_);
  EXPECT_THAT(results_.teams, SizeIs(21));
  EXPECT_EQ(std::ranges::count(machine_.take_sweeps(), false, &Sweep::shares_device), 2);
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

class Driving : public Scheduling {
 protected:
  // Teams named 0, 1 and so on, each with those texts in turn. Their times lie far apart.
  DriverSettings enter(int teams, const Strings& texts) {
    results_folder_ = std::make_shared<ContestFolder>(
        folder() / "out", named_contest({.contest_file = folder() / "contest.yaml"}, ""), machine_.time);
    results_folder_->adopt();
    DriverSettings settings{.backends = {backend_->name},
                            .histories = std::set<HistoryKey>{},
                            .devices = {.open = machine_.opener()},
                            .measures_close_entries = false};
    for (int team = 0; team < teams; ++team) {
      const std::string name = std::to_string(team);
      for (const std::string& text : texts) {
        const Sources sources = gather_sources({write("reduce_sum.cpp", text + " for " + name)}, mebibytes(1));
        results_folder_->record().submit({name, "reduce_sum", "", settings.backends, sources.facts()},
                                         files_to_keep(sources));
      }
      settings.histories->insert({{name, "reduce_sum"}});
    }
    return settings;
  }

  void run_teams(int teams) {
    const DriverSettings settings = enter(teams, {"takes 20"});
    judge_what_is_due(results_folder_, settings, std::nullopt, heard_);
  }

  // The device is slow from team 2's sweep on, for so many looks for drift. There is one after each team.
  void run_with_slow_readings(int readings) {
    use("cpu", {"Chip"});
    machine_.while_sweeping = [&, began = false](const Sweep& sweep) mutable {
      if (sweep.text.ends_with(" 2") && !std::exchange(began, true)) machine_.slowdown = 2;
      if (began && !sweep.checked && readings-- == 0) machine_.slowdown = 1;
    };
    DriverSettings settings = enter(4, {"takes 20"});
    settings.recheck_interval = Seconds{1};
    judge_what_is_due(results_folder_, settings, std::nullopt, heard_);
  }

  void expect_unmarked_times(std::size_t teams, double slowdown) const {
    const std::vector<Entry> entries = standing_in(folder() / "out").entries;
    EXPECT_THAT(entries, SizeIs(teams + 1));
    for (const Entry& entry : entries) {
      const CaseResult& timed = entry.variants.at(0).cases.at(0);
      EXPECT_EQ(timed.time_us, slowdown * (entry.team == "reference" ? 10'000 : 20'000)) << entry.team;
      EXPECT_EQ(timed.reference_us, slowdown * 10'000) << entry.team;
      EXPECT_THAT(entry.variants.at(0).doubts, IsEmpty()) << entry.team;
    }
  }

  FolderPointer results_folder_;
};

TEST_F(Driving, OneOddReadingIsNoDrift) {
  run_with_slow_readings(1);
  EXPECT_THAT(heard_.teams, SizeIs(5));
  EXPECT_THAT(heard_.warnings, IsEmpty());
}

TEST_F(Driving, DriftThatPassesRepeatsWhatCameSinceTheLastGoodReading) {
  run_with_slow_readings(2);
  EXPECT_THAT(heard_.teams, ::testing::UnorderedElementsAre("reference", "0", "1", "2", "2", "3"));
  EXPECT_THAT(heard_.warnings, ElementsAre(HasSubstr("drifted by +100% and come back")));
}

TEST_F(Driving, AnOddFirstReadingIsNoDrift) {
  use("cpu", {"Chip"});
  int readings = 0;
  machine_.while_sweeping = [&](const Sweep& sweep) {
    machine_.slowdown = !sweep.checked && ++readings == 1 ? 2 : 1;
  };
  DriverSettings settings = enter(4, {"takes 20"});
  settings.recheck_interval = Seconds{1};
  judge_what_is_due(results_folder_, settings, std::nullopt, heard_);
  EXPECT_GT(readings, 1);
  EXPECT_THAT(heard_.teams, ::testing::UnorderedElementsAre("reference", "0", "1", "2", "3"));
  EXPECT_THAT(heard_.warnings, IsEmpty());
}

TEST_F(Driving, DriftThatLastsRepeatsAllOnce) {
  run_with_slow_readings(1000);
  for (const Entry& entry : standing_in(folder() / "out").entries) {
    EXPECT_EQ(entry.variants.at(0).cases.at(0).time_us, entry.team == "reference" ? 20'000 : 40'000) << entry.team;
    EXPECT_LE(std::ranges::count(heard_.teams, entry.team), 2) << entry.team;
  }
}

TEST_F(Driving, ANewSpeedSinceAnEarlierRunHasAllMeasuredAgain) {
  use("cpu", {"Chip"});
  run_teams(2);
  machine_.slowdown = 2;
  run_teams(3);
  expect_unmarked_times(3, 2);
  EXPECT_THAT(heard_.warnings, ElementsAre(HasSubstr("measuring every entry again")));
}

TEST_F(Driving, DriftThatLastsAlsoRepeatsEarlierRuns) {
  use("cpu", {"Chip"});
  run_teams(2);
  run_with_slow_readings(1000);
  for (const Entry& entry : standing_in(folder() / "out").entries)
    EXPECT_EQ(entry.variants.at(0).cases.at(0).time_us, entry.team == "reference" ? 20'000 : 40'000) << entry.team;
}

TEST_F(Driving, ADeviceThatNeverSettlesDoesNotKeepTheWorkFromEnding) {
  use("cpu", {"Chip"});
  run_teams(2);
  machine_.while_sweeping = [&](const Sweep& sweep) {
    if (sweep.checked) machine_.slowdown = machine_.slowdown * 1.5;
  };
  DriverSettings settings = enter(3, {"takes 20"});
  settings.recheck_interval = Seconds{0};
  judge_what_is_due(results_folder_, settings, std::nullopt, heard_);
  EXPECT_EQ(std::ranges::count(heard_.teams, "0"), 3);
}

TEST_F(Driving, ANewSpeedOfAllDevicesHasAllMeasuredAgain) {
  use("cuda", {"Chip", "Chip", "Chip"});
  run_teams(2);
  machine_.slowdown = 2;
  run_teams(3);
  expect_unmarked_times(3, 2);
}

TEST_F(Driving, ADeviceWithANewSpeedLeavesTheWorkToTheOthers) {
  use("cuda", {"Chip", "Chip"});
  run_teams(2);
  machine_.slow_devices = {0};
  run_teams(8);
  expect_unmarked_times(8, 1);
  EXPECT_THAT(heard_.teams, SizeIs(9));
  EXPECT_THAT(heard_.warnings, ElementsAre(HasSubstr("the device card 0 is set aside")));
}

TEST_F(Driving, DevicesOfOneModelThatDifferFromTheStartDoNotShareABoard) {
  use("cuda", {"Chip", "Chip"});
  machine_.slow_devices = {1};
  run_teams(8);
  const std::vector<Sweep> sweeps = machine_.take_sweeps();
  expect_unmarked_times(8, sweeps.front().device == 1 ? 2 : 1);
}

TEST_F(Driving, TwoDriversOnSeveralDevicesShareOneRecord) {
  use("cuda", {"Chip", "Chip", "Chip"});
  const DriverSettings settings = enter(6, {"takes 20", "takes 30"});
  Listener other;
  std::future<RunSummary> second = std::async(
      std::launch::async, [&] { return judge_what_is_due(results_folder_, settings, std::nullopt, other); });
  EXPECT_THAT(judge_what_is_due(results_folder_, settings, std::nullopt, heard_).verdicts, Each(Verdict::accepted));
  EXPECT_THAT(second.get().verdicts, SizeIs(6));
  EXPECT_EQ(heard_.teams.size() + other.teams.size(), 13);
  for (const Entry& entry : standing_in(folder() / "out").entries)
    EXPECT_EQ(entry.variants.at(0).cases.at(0).time_us, entry.team == "reference" ? 10'000 : 20'000);
}

}  // namespace
}  // namespace opjudge::testing
