// Ranks on a machine whose times vary from run to run.
#include "harness/queue/scheduler/rounds.hpp"
#include "tests/support/fake_contest.hpp"

namespace opjudge::testing {
namespace {

class CloseEntries : public FakeContest {
 protected:
  std::map<std::string, int> ranks() const {
    std::map<std::string, int> found;
    for (const Placing& row : leaderboard_.boards.at(0).ranking) {
      if (row.rank) found[row.team] = *row.rank;
    }
    return found;
  }
};

TEST_F(CloseEntries, TwelveCopiesShareARankAndAreMeasuredAgainOnlyOnce) {
  machine_.noise = 0.03;
  for (int team = 0; team < 12; ++team) enter("copy " + std::to_string(team), "takes 100");
  enter("slower", "takes 120");
  enter("far behind", "takes 400");
  score();
  for (const auto& [team, rank] : ranks())
    EXPECT_EQ(rank, team == "slower" ? 13 : team == "far behind" ? 14 : 1) << team;
  EXPECT_GT(leaderboard_.boards[0].ranking.at(1).rounds, 2);
  EXPECT_EQ(leaderboard_.boards[0].ranking.back().rounds, 1);

  machine_.repeated_sweeps = 0;
  const std::map<std::string, int> before = ranks();
  EXPECT_THAT(score(), IsEmpty());
  EXPECT_EQ(machine_.repeated_sweeps, 0);
  EXPECT_EQ(ranks(), before);
}

TEST_F(CloseEntries, RandomDelaysBuyNoShareOfTheLead) {
  machine_.noise = 0.001;
  enter("steady", "takes 100");
  enter("erratic", "takes 102 varies 30");
  score();
  EXPECT_THAT(rows_of(leaderboard_.boards.at(0).ranking), ElementsAre("1 steady", "2 erratic"));
}

TEST_F(CloseEntries, GetFewerRoundsOnAGpuInASmallSuite) {
  machine_.noise = 0.1;
  const std::unique_ptr<Device> gpu = machine_.open(backend_named("cuda"), 0);
  const auto rounds_in = [&](const std::string& suite) {
    const Contest contest = suite_contest(catalogue_, suite);
    const Rules rules{&contest, contest.find(operator_)};
    const Submission copy =
        Submission::of("a", rules.op(), gather_sources({write("reduce_sum.cu", "takes 1")}, mebibytes(1)));
    return measure_in_rounds({copy, copy}, rules, *gpu, heard_, {}).front().entries.size();
  };
  EXPECT_EQ(rounds_in("quick"), 6U);
  EXPECT_GT(rounds_in("contest"), 6U);
}

TEST_F(CloseEntries, ALuckyRunDoesNotDecide) {
  send("a", {"takes 100"});
  machine_.slowdown = 0.9;
  send("b", {"takes 103"});
  EXPECT_THAT(rows_of(leaderboard_.boards.at(0).ranking), ElementsAre("1 a", "2 b"));
}

TEST_F(CloseEntries, OneThatFailsInARoundLosesItsRank) {
  enter("a", "takes 100");
  enter("b", "takes 99 fragile");
  score();
  EXPECT_THAT(rows_of(leaderboard_.boards.at(0).ranking), ElementsAre("1 a"));
  EXPECT_EQ(standing("b"), "wrong_answer");
}

TEST_F(CloseEntries, AreMeasuredAgainInAFinalToo) {
  machine_.noise = 0.03;
  for (const char* team : {"a", "b", "c", "d"}) enter(team, "takes 100");
  score();
  const FinalResult result = hold(4);
  for (const Placing& row : result.leaderboard.boards.at(0).ranking) EXPECT_EQ(row.rank.value_or(1), 1);
}

TEST_F(CloseEntries, AMisspelledGuestOrDisqualifiedTeamGetsAWarning) {
  rules("guests: [huose]\ndisqualified: {Alhpa: copied, BETA: copied}");
  for (const char* team : {"house", "alpha", "beta"}) enter(team, "takes 20");
  score();
  EXPECT_THAT(heard_.warnings, ElementsAre(HasSubstr("did you mean 'house'?"), HasSubstr("did you mean 'alpha'?")));
}

}  // namespace
}  // namespace opjudge::testing
