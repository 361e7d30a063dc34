// Short cases are timed in several runners.
#include "harness/judge/short_cases.hpp"

#include "harness/judge/judge.hpp"
#include "tests/support/fake_contest.hpp"

namespace opjudge::testing {
namespace {

class ShortCases : public ::testing::Test {
 protected:
  // Case n of the first runner takes first_us[n]. In the others, every case takes what `later_` has for them.
  VariantResult judged(const std::vector<double>& first_us) {
    VariantResult first{.variant = "f32", .checked = {3, 100}};
    Job job{.seed = std::string(32, '0'), .unranked = {{{{"n", 99, ""}}, "uniform"}}, .datasets = {"normal"}};
    for (const double time : first_us) {
      job.ranked.push_back({{{"n", std::ssize(job.ranked), ""}}, "uniform"});
      first.cases.push_back({.subject = job.ranked.back(), .time_us = time, .throughput = 1 / time});
    }
    return time_short_cases_again(first, job, Microseconds{20}, time_, [this](const Job& again) {
      time_.sleep(each_takes_);
      VariantResult result = later_.at(jobs_.size());
      jobs_.push_back(again);
      const std::vector<CaseResult> each = std::exchange(result.cases, {});
      for (const Case& subject : each.empty() ? std::vector<Case>{} : again.ranked)
        result.cases.emplace_back(each[0]).subject = subject;
      return result;
    });
  }

  static VariantResult taking(double time) {
    return {.variant = "f32", .cases = {{.time_us = time, .throughput = 1 / time}}, .checked = {1, 10}};
  }

  std::vector<VariantResult> later_{taking(6.4), taking(6.6), taking(6.45), taking(6.5)};
  FakeTime time_;
  Seconds each_takes_{0.3};
  std::vector<Job> jobs_;
};

TEST_F(ShortCases, GetTheMedianOfFiveRunnersWithInputsOfTheirOwn) {
  later_[2].cases[0].tolerance_used = 0.5;
  const VariantResult result = judged({200, 7, 20});
  EXPECT_EQ(result.cases[0].time_us, 200);
  EXPECT_EQ(result.cases[1].time_us, 6.5);
  EXPECT_EQ(result.cases[1].throughput, 1 / 6.5);
  EXPECT_NEAR(result.cases[1].noise, 0.3 / 6.5, 1e-9);
  EXPECT_EQ(result.cases[1].tolerance_used, 0.5);
  EXPECT_EQ(result.checked.calls, 140);
  std::set<std::string> seeds{std::string(32, '0')};
  for (const Job& job : jobs_) {
    seeds.insert(job.seed);
    EXPECT_EQ(job.ranked, std::vector{result.cases[1].subject});
    EXPECT_TRUE(job.unranked.empty());
    EXPECT_THAT(job.datasets, ElementsAre("normal"));
  }
  EXPECT_EQ(seeds.size(), 5);
}

TEST_F(ShortCases, GetMoreRunnersWhileTheMedianIsFarAboveTheNextFaster) {
  later_ = {taking(6.9), taking(6.5), taking(6.8), taking(6.5), taking(6.6), taking(6.5)};
  EXPECT_EQ(judged({7}).cases[0].time_us, 6.6);
  EXPECT_EQ(jobs_.size(), 6);
}

TEST_F(ShortCases, OneFastRunnerGainsNothingAndCostsNoFurtherRunner) {
  later_.assign(20, taking(7));
  EXPECT_EQ(judged({5}).cases[0].time_us, 7);
  EXPECT_EQ(jobs_.size(), 4);
}

TEST_F(ShortCases, AnEntryThatStallsGetsNoFurtherRunnerAndTheSlowerTime) {
  each_takes_ = Seconds{30};
  EXPECT_EQ(judged({7}).cases[0].time_us, 7);
  EXPECT_EQ(jobs_.size(), 1);
}

TEST_F(ShortCases, KeepTheirTimeWhereTheyAreFew) {
  EXPECT_EQ(judged({7, 200, 800, 1600}).cases[0].time_us, 7);
  EXPECT_TRUE(judged({}).cases.empty());
  EXPECT_TRUE(jobs_.empty());
}

TEST_F(ShortCases, AFailureInAnyRunnerIsTheVerdictAndNamesItsSeed) {
  later_[1] = {.variant = "f32", .status = {Verdict::wrong_answer, "Wrong."}};
  const VariantResult result = judged({7});
  EXPECT_EQ(result.status.verdict, Verdict::wrong_answer);
  EXPECT_TRUE(result.cases.empty());
  ASSERT_EQ(jobs_.size(), 2);
  EXPECT_EQ(result.seed, jobs_[1].seed);
}

TEST_F(ShortCases, ThatCannotBeCheckedAloneKeepTheirFirstTime) {
  later_[0] = {.variant = "f32", .status = {Verdict::skipped, "Zeros pass."}};
  const VariantResult result = judged({7});
  EXPECT_EQ(result.status.verdict, Verdict::accepted);
  EXPECT_EQ(result.cases.at(0).time_us, 7);
}

TEST_F(ShortCases, ADoubtInAnyRunnerIsShownOnce) {
  later_[0].doubts = later_[3].doubts = {"its clock was doubted"};
  later_[0].warnings = {"by 11 us"};
  later_[3].warnings = {"by 12 us"};
  const VariantResult result = judged({7});
  EXPECT_THAT(result.doubts, ElementsAre("its clock was doubted"));
  EXPECT_THAT(result.warnings, ElementsAre("by 11 us"));
}

class ShortCasesOnAGpu : public FakeContest {
 protected:
  int runners(const std::string& suite, const JudgeOptions& options = {}, const std::string& name = "cuda") {
    Backend backend = backend_named("cpu");
    backend.short_time = backend_named(name).short_time;
    const Contest contest = load_contest(catalogue_, folder() / "contest.yaml", suite);
    const OperatorRules* of_operator = contest.find(operator_);
    const std::unique_ptr<Device> device = machine_.open(backend, 0);
    int count = 0;
    machine_.slowdown = 0.001;
    machine_.while_sweeping = [&](const FakeMachine::Sweep& /*sweep*/) { ++count; };
    Submission submission = reference_submission(*of_operator->op, *device);
    submission.sources.text += remark_;
    EXPECT_TRUE(judge(submission, {&contest, of_operator, options}, *device, heard_).entry.status.accepted());
    return count;
  }

  std::string remark_;  // in the submission's text
};

TEST_F(ShortCasesOnAGpu, HaveOneRunnerInAQuickLookAndInARound) {
  EXPECT_EQ(runners(""), 5);
  EXPECT_EQ(runners("contest"), 5);
  EXPECT_EQ(runners("quick"), 1);
  EXPECT_EQ(runners("smoke"), 1);
  EXPECT_EQ(runners("", {.direct = true}), 1);
  EXPECT_EQ(runners("", {.only_ranked = true}), 1);
  EXPECT_EQ(runners("", {}, "cpu"), 1);
}

TEST_F(ShortCasesOnAGpu, APythonEntryGetsAsManyRunnersAsItsRivalsInCpp) {
  remark_ = " compiles in its runner";
  EXPECT_EQ(runners("contest"), 5);
}

}  // namespace
}  // namespace opjudge::testing
