// Ranking.
#include "scoring/ranking/ranking.hpp"
#include "scoring/reports/reports.hpp"

#include <nlohmann/json.hpp>
#include <random>

#include "scoring/entry/entry.hpp"
#include "scoring/ranking/ties.hpp"
#include "scoring/reports/text_report.hpp"
#include "tests/support/support.hpp"

namespace opjudge::testing {
namespace {

// Two cases with floors of 10 and 40 microseconds.
Entry entry(const std::string& team, double first, double second, double noise = 0.001) {
  const auto result = [&](std::int64_t n, double time, double floor) {
    return CaseResult{{{{"n", n, ""}, {"order", 1, "up"}}, "uniform"},
                      time,
                      0,
                      floor,
                      static_cast<double>(n) / time / 1000,
                      7,
                      noise};
  };
  return {.team = team,
          .operator_name = "op",
          .backend = "cpu",
          .device = "chip",
          .unit = "G elements/s",
          .rules = "r",
          .timing = "clock",
          .variants = {{"v", {}, {result(1000, first, 10), result(4000, second, 40)}}}};
}

RankingRules rules(Points points = Points::floor) { return {points, {"guest"}, {{"op"}}}; }

Strings order_of(const std::vector<Placing>& ranking) {
  Strings order;
  for (const Placing& placing : ranking)
    order.push_back((placing.rank ? std::to_string(*placing.rank) : "-") + placing.team);
  return order;
}

TEST(Ranking, UsesGeometricMeans) {
  const Board board = rank_entries({entry("a", 20, 320), entry("reference", 80, 1280)}, rules()).boards.at(0);
  EXPECT_THAT(order_of(board.ranking), ElementsAre("1a", "-reference"));
  EXPECT_NEAR(board.ranking[0].points, 25, 1e-9);
  EXPECT_NEAR(board.ranking[0].speedup, 4, 1e-9);
  EXPECT_NEAR(board.ranking[0].throughput, 0.025, 1e-9);
}

TEST(Ranking, GuestsStandInPlaceAndSetNoBest) {
  const std::vector entries{entry("a", 40, 160), entry("guest", 20, 80), entry("b", 80, 320),
                            entry("reference", 160, 640)};
  const Board board = rank_entries(entries, rules(Points::best)).boards.at(0);
  EXPECT_THAT(order_of(board.ranking), ElementsAre("-guest", "1a", "2b", "-reference"));
  EXPECT_NEAR(board.ranking[1].points, 100, 1e-9);
  EXPECT_NEAR(rank_entries(entries, rules(Points::reference)).boards[0].ranking[1].points, 400, 1e-9);
}

TEST(Ranking, EveryTeamMeetsTheSameFloor) {
  Entry flattered = entry("a", 40, 160);
  for (CaseResult& result : flattered.variants[0].cases) result.floor_us *= 3;
  EXPECT_NEAR(rank_entries({flattered, entry("reference", 80, 320)}, rules()).boards[0].ranking[0].points, 25,
              1e-9);
}

TEST(Ranking, TiesAreWithARanksLeaderOnly) {
  const std::vector entries{entry("a", 100, 100, 0.01), entry("b", 100.8, 100.8, 0.01),
                            entry("c", 101.6, 101.6, 0.01), entry("erratic", 150, 150, 5)};
  EXPECT_THAT(order_of(rank_entries(entries, rules()).boards[0].ranking),
              ElementsAre("1a", "1b", "3c", "4erratic"));
}

TEST(Ranking, NoNoiseTiesEntriesThatAreFarApart) {
  const std::vector<Tie> ties = find_ties({{.score = 10, .spread = 0.17}, {.score = 7}, {.score = 2.8}});
  EXPECT_EQ(ties[1].leader, 0U);
  EXPECT_EQ(ties[2].leader, 2U);
}

TEST(Ranking, NoEntryWidensItsOwnTie) {
  const std::vector entries{entry("a", 100, 100), entry("erratic", 103, 103, 5)};
  EXPECT_THAT(order_of(rank_entries(entries, rules()).boards[0].ranking), ElementsAre("1a", "2erratic"));
}

TEST(Ranking, FloorPointsNeverPass100) {
  const Board board = rank_entries({entry("a", 5, 20), entry("reference", 80, 320)}, rules()).boards.at(0);
  EXPECT_NEAR(board.ranking[0].points, 100, 1e-9);
  EXPECT_NEAR(board.ranking[1].points, 6.25, 1e-9);
}

TEST(Ranking, MarksDoubtsAndTheCasesThatAForgerCouldWin) {
  Entry doubted = entry("a", 20, 400);
  doubted.variants[0].doubts = {"the host was busy"};
  for (CaseResult& result : doubted.variants[0].cases) result.unverified_us = 10;
  const Board board = rank_entries({doubted}, rules()).boards.at(0);
  EXPECT_THAT(board.ranking[0].doubts, ElementsAre("the host was busy"));
  EXPECT_TRUE(board.cases[0].forgeable);
  EXPECT_FALSE(board.cases[1].forgeable);
}

TEST(Ranking, ANoisyLeadersMarginDoesNotEndBetweenTwoEqualEntries) {
  const MeasuredScore leader{.score = 10, .spread = 0.5};
  const std::vector<Tie> ties = find_ties({leader, {.score = 6.71}, {.score = 6.70}});
  EXPECT_EQ(find_ties({leader, {.score = 6.71}})[1].leader, 0);
  EXPECT_EQ(ties[1].leader, 1);
  EXPECT_EQ(ties[2].leader, 1);
}

TEST(Ranking, NothingUnderTheProvableTimeEarnsPointsOrSpeedup) {
  std::vector<Entry> entries{entry("forger", 10, 400), entry("honest", 90, 400), entry("slow", 400, 400),
                             entry("reference", 50, 3600)};
  for (Entry& one : entries) {
    for (CaseResult& result : one.variants[0].cases) {
      result.provable_us = 100;
      result.unverified_us = 20;
    }
  }
  const Board board = rank_entries(entries, rules()).boards.at(0);
  for (const Placing& placing : {board.ranking.at(0), board.ranking.at(1)}) {
    EXPECT_EQ(placing.rank, 1);
    EXPECT_THAT(placing.times_us, ElementsAre(100, 400));
    EXPECT_NEAR(placing.points, 10, 1e-9);
    EXPECT_NEAR(placing.speedup, 3, 1e-9);
  }
  EXPECT_EQ(board.ranking.at(2).team, "slow");
  EXPECT_NEAR(board.ranking.at(2).points, 5, 1e-9);
}

TEST(Ranking, EqualPointsArePartedByShortTimesThatNoForgerOrNoiseExplains) {
  std::vector<Entry> entries{entry("a-slow", 900, 900),    entry("b-honest", 200, 200), entry("c-forger", 180, 180),
                             entry("d-unlucky", 300, 300), entry("e-slow", 800, 950),   entry("guest", 500, 500),
                             entry("last", 2000, 2000)};
  for (Entry& one : entries) {
    for (CaseResult& result : one.variants[0].cases) {
      result.provable_us = 1000;
      result.unverified_us = 20;
    }
  }
  const Leaderboard leaderboard = rank_entries(entries, rules());
  for (const auto& ranking : {leaderboard.boards.at(0).ranking, leaderboard.standings.at(0).ranking}) {
    EXPECT_THAT(order_of(ranking),
                ElementsAre("1b-honest", "1c-forger", "1d-unlucky", "4a-slow", "4e-slow", "-guest", "6last"));
    EXPECT_EQ(ranking[0].points, ranking[3].points);
    EXPECT_EQ(ranking[2].remarks(), "");
    EXPECT_EQ(ranking[3].remarks(), "slower under the provable time");
  }
}

TEST(Ranking, OtherRulesMakeAnotherBoard) {
  Entry other = entry("b", 20, 80);
  other.rules = "other";
  EXPECT_EQ(rank_entries({entry("a", 20, 80), other}, rules()).boards.size(), 2);
}

TEST(Ranking, StandingsWeighOperatorsAndCountMissingVariantsAsZero) {
  Entry second = entry("a", 10, 40);
  second.operator_name = "wide";
  Entry rejected = entry("b", 10, 40);
  rejected.variants[0] = {"v", {Verdict::wrong_answer, "why"}};
  RankingRules weighted = rules();
  weighted.operators.push_back({"wide", 2, 4});
  const Leaderboard result = rank_entries({entry("a", 20, 80), second, rejected}, weighted);
  EXPECT_THAT(order_of(result.standings.at(0).ranking), ElementsAre("1a", "2b"));
  EXPECT_NEAR(result.standings[0].ranking[0].points, 50 + (2 * 100 / 4.0), 1e-9);
  EXPECT_EQ(result.boards[0].unranked.at(0).status.reason, "why");
}

TEST(Ranking, NoiseInOneOperatorDoesNotCoverALeadInAnother) {
  Entry second = entry("a", 16, 64);
  second.operator_name = "other";
  RankingRules both = rules();
  both.operators.push_back({"other"});
  const Remeasurement noisy{
      "chip",
      "op",
      "v",
      "later",
      {{"b", "", {10, 40}, {22, 17, 18, 18, 34, 34}}, {"a", "", {12, 48}, {19, 29, 18, 17, 36, 34}}}};
  const std::vector tied{entry("a", 12, 48), entry("b", 10, 40)};
  EXPECT_THAT(order_of(rank_entries(tied, both, {noisy}).standings.at(0).ranking), ElementsAre("1b", "1a"));
  const Leaderboard result = rank_entries({tied[0], tied[1], second}, both, {noisy});
  EXPECT_NEAR(result.standings.at(0).ranking[0].points, 145.83, 0.01);
  EXPECT_THAT(order_of(result.standings[0].ranking), ElementsAre("1a", "2b"));
}

TEST(Ranking, DoesNotDependOnTheOrderOfEntries) {
  std::mt19937 random(1);
  std::vector entries{entry("reference", 90, 900)};
  for (int i = 0; i < 60; ++i) {
    entries.push_back(entry("t" + std::to_string(i), static_cast<double>(20 + (random() % 4)),
                            static_cast<double>(80 + (random() % 4)), 0.01));
    entries.back().device = i % 3 == 0 ? "other chip" : "chip";
    if (i % 7 == 0) entries.back().variants[0] = {"v", {Verdict::time_limit, "slow"}};
  }
  for (const Points points : {Points::floor, Points::best, Points::reference}) {
    const std::string expected = to_yaml(to_document(rank_entries(entries, rules(points))));
    for (int round = 0; round < 10; ++round) {
      std::shuffle(entries.begin(), entries.end(), random);
      ASSERT_EQ(to_yaml(to_document(rank_entries(entries, rules(points)))), expected);
    }
  }
}

TEST(Verdicts, AnEntryTakesItsFirstFailure) {
  const VariantResult good{"a", {}};
  const VariantResult absent{"b", {Verdict::unsupported, "no"}};
  const VariantResult slow{"c", {Verdict::time_limit, "slow"}};
  EXPECT_EQ(overall_status({absent, good}).verdict, Verdict::accepted);
  EXPECT_EQ(overall_status({good, slow, {"d", {Verdict::wrong_answer, ""}}}).reason, "c: slow");
  EXPECT_EQ(overall_status({absent}).verdict, Verdict::unsupported);
}

TEST(Tables, AlignWideNamesAndPassNoControls) {
  Table table({"team", ">n"});
  table.add({"队伍甲", "1"});
  table.add({"\x1b", "22"});
  EXPECT_EQ(table.render({}), "  team     n\n  队伍甲   1\n  \\x1b    22\n");
}

}  // namespace
}  // namespace opjudge::testing
