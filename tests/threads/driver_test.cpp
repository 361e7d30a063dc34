// The scheduler over a record, on devices whose speed drifts.
#include <future>

#include "harness/queue/scoring_run.hpp"
#include "harness/results/kept_files.hpp"
#include "tests/threads/scheduling.hpp"

namespace opjudge::testing {
namespace {

using ::testing::Each;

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

TEST_F(Driving, AShardOnAMachineOfAnotherSpeedAddsNoTimes) {
  use("cuda", {"Chip"});
  run_teams(2);
  machine_.slowdown = 1.1;
  DriverSettings settings = enter(3, {"takes 20"});
  settings.role = DriverRole::part;
  EXPECT_THAT([&] { judge_what_is_due(results_folder_, settings, std::nullopt, heard_); },
              ::testing::ThrowsMessage<Unavailable>(HasSubstr("changed by +10% on Chip")));
  expect_unmarked_times(2, 1);
  machine_.slowdown = 1;
  judge_what_is_due(results_folder_, settings, std::nullopt, heard_);
  expect_unmarked_times(3, 1);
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
