// The final.
#include "tests/support/fake_contest.hpp"

namespace opjudge::testing {
namespace {

class Final : public FakeContest {
 protected:
  void SetUp() override {
    rules();
    enter("a", "takes 20 wrong_at 7");
    enter("b", "takes 30");
    enter("c", "takes 40");
    score();
  }

  Board board_in(const fs::path& results) {
    return read_leaderboard(RecordReader(results), read_stored_rules(results).value(), heard_).boards.at(0);
  }

  const std::string secret_ = "operators: {reduce_sum: {cases: {n: 7}}}";
};

TEST_F(Final, AlternatesTheLeadersOnOneSeedAndLeavesTheMainBoard) {
  const std::string seed = entry("a").seed;
  EXPECT_THAT(rows_of(hold(2).leaderboard.boards.at(0).ranking), ElementsAre("1 a", "2 b"));
  std::string order;
  std::set<std::string> seeds;
  for (const FakeMachine::Sweep& sweep : machine_.take_sweeps()) {
    if (sweep.text != FakeMachine::default_text) order += sweep.text[6], seeds.insert(sweep.seed);
  }
  EXPECT_EQ(order, "233223");
  EXPECT_THAT(seeds, ElementsAre(Not(seed)));
  EXPECT_EQ(entry("a").seed, seed);
}

TEST_F(Final, TakesTheSourceThatEarnedTheRank) {
  rules("keep: best");
  send("a", {"takes 99"});
  enter("b", "takes 1");
  hold(2);
  EXPECT_THAT(machine_.take_texts(),
              ::testing::Each(::testing::AnyOf(FakeMachine::default_text, "takes 20 wrong_at 7", "takes 30")));
}

TEST_F(Final, IsNotHeldWhileAJudgingCouldChangeTheFinalists) {
  rules("", "cases: {n: 7}");
  EXPECT_THROW(hold(1), Unavailable);
  EXPECT_FALSE(fs::exists(final_folder(out())));
  score();
  EXPECT_THAT(rows_of(hold(1).leaderboard.boards.at(0).ranking), ElementsAre("1 b"));
}

TEST_F(Final, ASmallerOneDropsTheEarlierFinalists) {
  hold(3);
  EXPECT_THAT(rows_of(hold(1).leaderboard.boards.at(0).ranking), ElementsAre("1 a"));
  EXPECT_THAT(rows_of(hold(2, secret_).leaderboard.boards.at(0).ranking), ElementsAre("1 b"));
}

TEST_F(Final, ItsStandingsAddUpTheOperatorsOfEarlierFinals) {
  const auto points_of_leader = [](const FinalResult& result) {
    return result.leaderboard.standings.at(0).ranking.at(1).points;
  };
  write("contest.yaml", "name: Cup\noperators: {reduce_sum: {cases: {n: 9}}, dot: {cases: {n: 9}}}");
  const double for_one = points_of_leader(hold(1, "operators: {reduce_sum: {cases: {n: 11}}}"));
  operator_ = "dot";
  enter("a", "takes 20");
  score();
  EXPECT_DOUBLE_EQ(points_of_leader(hold(1, "operators: {dot: {cases: {n: 11}}}")), 2 * for_one);
}

TEST_F(Final, ADisqualifiedFinalistIsOutUntilItIsPardoned) {
  hold(2);
  rules("disqualified: {A: copied}");
  score();
  EXPECT_THAT(rows_of(board_in(final_folder(out())).ranking), ElementsAre("1 b"));
  EXPECT_THAT(read_file(final_folder(out()) / "leaderboard.md"), HasSubstr("Disqualified"));
  rules();
  score();
  EXPECT_THAT(rows_of(board_in(final_folder(out())).ranking), ElementsAre("1 a", "2 b"));
}

TEST_F(Final, AFailureIsMarkedOnTheMainBoardWhileThatSourceStands) {
  EXPECT_THAT(rows_of(hold(2, secret_).leaderboard.boards.at(0).ranking), ElementsAre("1 b"));
  EXPECT_THAT(rows_of(board_in(out()).ranking),
              ElementsAre("1 a: failed in the final: wrong_answer", "2 b", "3 c"));
  EXPECT_THAT(read_file(out() / "leaderboard.md"), HasSubstr("failed in the final"));
  send("a", {"takes 21"});
  EXPECT_EQ(rows_of(board_in(out()).ranking).at(0), "1 a");
}

TEST_F(Final, ItsFileKeepsAllThatItDoesNotSay) {
  rules("points: best\nlimits: {call_time: 3s}",
        "weight: 2, forbid: thrust, tolerance: {relative: 0.25}, cases: {n: 9}");
  const Contest contest = load_contest(catalogue_, write("final.yaml", secret_), "", &contest_);
  const OperatorRules& sum = contest.operators.at(0);
  EXPECT_EQ(sum.ranked.at(0).subject.at("n").value, 7);
  EXPECT_EQ(sum.tolerance.at("relative"), 0.25);
  EXPECT_EQ(sum.weight, 2);
  EXPECT_THAT(sum.for_entries.forbidden_names(), ElementsAre("thrust"));
  EXPECT_EQ(contest.limits.call_time, Seconds{3});
  score();
  EXPECT_DOUBLE_EQ(hold(2, secret_).leaderboard.boards.at(0).ranking.at(1).points, 100);
}

TEST_F(Final, IsNotHeldOnAnotherModelOfDeviceAndLeavesTheEarlierOne) {
  hold(2, secret_);
  const std::string earlier = read_file(final_folder(out()) / "leaderboard.yaml");
  machine_.models = {"Other"};
  const FinalResult result = hold(2);
  EXPECT_TRUE(result.judge_failed);
  EXPECT_THAT(result.leaderboard.boards, IsEmpty());
  EXPECT_EQ(read_file(final_folder(out()) / "leaderboard.yaml"), earlier);
  EXPECT_THAT(heard_.warnings, ElementsAre(HasSubstr("this machine has no Chip")));
}

TEST(FinalRounds, EachCaseTakesItsMiddleAndAnyFailureCounts) {
  const auto round = [](double first, double second) {
    return Judging{{.variants = {{"v", {}, {{.time_us = first}, {.time_us = second}}}}}};
  };
  const std::vector<CaseResult> cases =
      combine_rounds({round(10, 7), round(30, 5), round(20, 6)}).entry.variants[0].cases;
  EXPECT_EQ(cases.at(0).time_us, 20);
  EXPECT_EQ(cases.at(0).noise, 0.5);
  EXPECT_EQ(cases.at(1).time_us, 6);

  const Status wrong{Verdict::wrong_answer, "once"};
  const Judging failed{{.status = wrong, .variants = {{"v", wrong}}}};
  const Status broken{Verdict::judge_error, "the referee died"};
  const Judging unjudged{{.status = broken, .variants = {{"v", broken}}}};
  for (const std::vector<Judging>& rounds : {std::vector{failed, round(1, 1), round(1, 1)},
                                             {round(1, 1), round(1, 1), failed},
                                             {failed, unjudged, failed}})
    EXPECT_EQ(combine_rounds(rounds).entry.status.reason, "once");
}

}  // namespace
}  // namespace opjudge::testing
