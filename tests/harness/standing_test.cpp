// What stands, and what is judged again, as submissions arrive and rules change.
#include <span>

#include "tests/support/fake_contest.hpp"

namespace opjudge::testing {
namespace {

constexpr const char* the_default = FakeMachine::default_text;

class KeepBest : public FakeContest {
 protected:
  void SetUp() override { rules("keep: best"); }
};

TEST_F(KeepBest, OutlastsAChangeOfWhiteSpaceThatBreaksTheFile) {
  send("a", {"takes 20", "takes20"});
  EXPECT_EQ(standing("a"), "takes 20");
  EXPECT_THAT(score(), IsEmpty());
}

TEST_F(KeepBest, GivesNoSecondChanceToTheSameCode) {
  send("a", {"takes 20"});
  machine_.slowdown = 0.9;
  send("a", {"takes 20 // again", "takes 20 with a trivial edit"});
  EXPECT_EQ(standing("a"), "takes 20");
  EXPECT_EQ(entry("a").variants.at(0).cases.at(0).time_us, 20'000);
}

TEST_F(KeepBest, ANarrowWinMustBeRepeated) {
  send("a", {"takes 40", "takes 20"});
  const std::size_t one_series = entry("a").challenge.rounds;
  send("a", {"takes 19"});
  EXPECT_EQ(entry("a").challenge.rounds, 3 * one_series);
}

TEST_F(KeepBest, TrivialEditsDoNotWinOnANoisyMachine) {
  machine_.noise = 0.015;
  for (int edit = 0; edit <= 40; ++edit) send("a", {"takes 20 edit" + std::to_string(edit)});
  EXPECT_EQ(standing("a"), "takes 20 edit0");
}

TEST_F(KeepBest, ABetterVersionWinsThoughItsOwnRunWasUnlucky) {
  send("a", {"takes 20"});
  machine_.slowdown = 1.2;
  send("a", {"takes 19"});
  EXPECT_EQ(standing("a"), "takes 19");
  EXPECT_TRUE(entry("a").challenge.won);
  EXPECT_THAT(score(), IsEmpty());
}

TEST_F(KeepBest, JudgesBestFirstUntilOneStandsAndComesBack) {
  const Strings versions{"takes 40", "takes 20 needs 900 thrust wrong_at 8", "takes 30", "takes 50"};
  send("a", versions);
  const std::vector<std::pair<std::string, std::string>> stricter{
      {"limits: {memory: 500Mi}", "cases: {n: 9}"}, {"", "forbid: thrust, cases: {n: 9}"}, {"", "cases: {n: 8}"}};
  for (const auto& [top, keys] : stricter) {
    rules("keep: best\n" + top, keys);
    EXPECT_EQ(std::ranges::count(score(), "a"), 2) << top << keys;
    EXPECT_EQ(standing("a"), versions[2]);
    EXPECT_THAT(score(), IsEmpty());
    rules("keep: best");
    score();
    EXPECT_EQ(standing("a"), versions[1]);
    EXPECT_THAT(score(), IsEmpty());
  }
}

TEST_F(KeepBest, ForceAndNewChecksJudgeTheKeptVersion) {
  send("a", {"takes 20", "takes 30"});
  const std::string seed = entry("a").seed;
  score({.force = true});
  EXPECT_THAT(machine_.take_texts(), ElementsAre(the_default, "takes 20"));
  EXPECT_NE(entry("a").seed, seed);
  machine_.checks = "2";
  score();
  EXPECT_THAT(machine_.take_texts(), ElementsAre(the_default, "takes 20"));
  EXPECT_EQ(standing("a"), "takes 20");
}

TEST_F(KeepBest, LooserRulesGiveARejectedVersionItsTurn) {
  rules("keep: best\nlimits: {memory: 500Mi}");
  send("a", {"takes 20 needs 900", "takes 30"});
  rules("keep: best");
  score();
  EXPECT_EQ(standing("a"), "takes 20 needs 900");
}

TEST_F(KeepBest, AVersionWhoseCopyIsLostGivesWayWithAWarning) {
  send("a", {"takes 20", "takes 30"});
  fs::remove_all(out() / "sources" / entry("a").source.digest.substr(0, 24));
  rules("keep: best", "cases: {n: 8}");
  score();
  EXPECT_THAT(heard_.warnings, ElementsAre(HasSubstr("the copy of a's reduce_sum is missing or damaged")));
  EXPECT_EQ(standing("a"), "takes 30");
}

TEST_F(KeepBest, APrunedTeamStartsAnew) {
  enter("b", "takes 90");
  send("a", {"takes 20"});
  fs::remove_all(folder() / place_ / "tree/a");
  score({.prune = true});
  EXPECT_THAT(rows_of(leaderboard_.boards.at(0).ranking), ElementsAre("1 b"));
  send("a", {"takes 30"});
  EXPECT_EQ(standing("a"), "takes 30");
}

using Scoring = FakeContest;

TEST_F(Scoring, TheBoardOfTheOldCasesIsOutdatedOnceOneTeamHasTheNew) {
  enter("a", "takes 20");
  send("b", {"takes 30"});
  rules("", "cases: {n: 8}");
  score({.teams = {"b"}});
  std::map<bool, Strings> rows;
  for (const Board& board : leaderboard_.boards) rows[board.outdated] = rows_of(board.ranking);
  EXPECT_THAT(rows[true], ElementsAre("1 a"));
  EXPECT_THAT(rows[false], ElementsAre("1 b"));
  EXPECT_THAT(rows_of(leaderboard_.standings.at(0).ranking), ElementsAre("1 b"));
}

TEST_F(Scoring, AJudgingThatDoesNotNameItsChecksWaitsOnceTheyHaveChanged) {
  enter("a", "takes 20");
  send("b", {"takes 60"});
  for (const char* part : {"history", "entries"}) {
    for (const fs::path& file : fs::recursive_directory_iterator(out() / part)) {
      if (file.extension() != ".yaml") continue;
      Strings lines = split(read_file(file), '\n');
      ASSERT_EQ(std::erase_if(lines, [](const std::string& line) { return line.starts_with("checks:"); }), 1);
      write(file, join(lines, "\n") + "\n");
    }
  }
  EXPECT_THAT(score({.teams = {"b"}, .force = true}), ElementsAre("b", "reference"));
  EXPECT_THAT(leaderboard_.waiting, IsEmpty());
  machine_.checks = "2";
  score({.teams = {"b"}});
  EXPECT_THAT(leaderboard_.waiting, ElementsAre(::testing::Field(&WaitingEntry::team, "a")));
  score();
  EXPECT_THAT(leaderboard_.waiting, IsEmpty());
}

TEST_F(Scoring, OneNameInSeveralSpellingsIsOneTeam) {
  const std::vector<Strings> spellings{
      {"ALPHA", "Alpha", "alpha"}, {"Jose\u0301", "Jos\u00e9"}, {"\u0416uk", "\u0436uk"}};
  for (const Strings& names : spellings) {
    place_ = names[0];
    for (const std::string& name : names) enter(name, "takes 20");
    EXPECT_THAT(scan_tree(folder() / place_ / "tree", catalogue_).warnings,
                ElementsAre(HasSubstr(names.back() + " spell one name in different ways")));
    EXPECT_THAT(score(), ::testing::UnorderedElementsAre(names[0], "reference"));
    EXPECT_THAT(entry(names[0]).status.reason, HasSubstr(names.back() + "/reduce_sum.cpp have an equal claim"));

    // The folder that is left has another spelling than the record.
    for (const std::string& name : std::span(names).first(names.size() - 1))
      fs::remove_all(folder() / place_ / "tree" / name);
    EXPECT_THAT(score({.prune = true}), ElementsAre(names[0]));
    EXPECT_THAT(rows_of(leaderboard_.boards.at(0).ranking), ElementsAre("1 " + names[0]));
  }
}

TEST_F(Scoring, OneVariantKeepsTheOthersWarningsAndSeedAndAddsNoBoard) {
  operator_ = "elementwise";
  rules("", "variants: [add, multiply, cos], cases: {n: 9}");
  enter("a", "takes 20 warns");
  score({.variants = {"add"}});
  EXPECT_EQ(leaderboard_.boards.size(), 1);
  const Entry first = entry("a");
  score({.variants = {"cos"}});
  for (const FakeMachine::Sweep& sweep : machine_.take_sweeps()) EXPECT_EQ(sweep.variant, "cos");
  EXPECT_EQ(leaderboard_.boards.size(), 2);
  const Entry second = entry("a");
  EXPECT_THAT(second.warnings, ElementsAre("add: a warning", "cos: a warning"));
  EXPECT_EQ(second.seed_of(*second.find("add")), first.seed);
  EXPECT_THAT(score({.variants = {"add"}}), IsEmpty());
  EXPECT_THAT(score(), ElementsAre("a", "reference"));
  EXPECT_EQ(leaderboard_.boards.size(), 3);
}

TEST_F(Scoring, AFailureOfTheJudgeReplacesNoResultAndIsTriedAgain) {
  send("a", {"takes 20", "takes 10 unjudgeable"});
  EXPECT_TRUE(result_.judge_failed);
  EXPECT_EQ(standing("a"), "takes 20");
  EXPECT_THAT(score(), ElementsAre("a"));
}

TEST_F(Scoring, EachModelOfDeviceHasItsOwnBoard) {
  machine_.models = {"Chip", "Other", "Chip"};
  send("a", {"takes 20"});
  EXPECT_THAT(heard_.teams, ElementsAre("a", "a", "reference", "reference"));
  EXPECT_EQ(leaderboard_.standings.size(), 2);
}

TEST_F(Scoring, OfTwoCopiesOfAFileAMergeKeepsTheSoundOneAndTheFinal) {
  send("a", {"takes 20"});
  hold(1);
  const fs::path sound = out();
  place_ = "cut";
  fs::create_directories(out());
  fs::copy(sound, out(), fs::copy_options::recursive);
  const fs::path cut = out();
  for (const char* part : {"history", "submitted", "sources"}) {
    for (const fs::path& file : fs::recursive_directory_iterator(cut / part)) {
      if (fs::is_regular_file(file)) fs::resize_file(file, 7);
    }
  }
  place_ = "merged";
  const FolderPointer merged = open();
  merged->adopt();
  for (const fs::path& part : {cut, sound}) merge_results(merged->record(), part);
  publish(merged->record(), heard_);
  EXPECT_EQ(standing("a"), "takes 20");
  EXPECT_THAT(standing_in(out()).complaints, IsEmpty());
  EXPECT_THAT(read_file(final_folder(out()) / "leaderboard.yaml"), HasSubstr("team: \"a\""));
}

using Rejudge = FakeContest;

TEST_F(Rejudge, FailsForASourceWhoseCopyIsDamaged) {
  send("a", {"takes 20"});
  write(out() / "sources" / entry("a").source.digest.substr(0, 24) / "reduce_sum.cpp", "takes");
  rules("", "cases: {n: 8}");
  EXPECT_TRUE(rejudge(open(), settings(), {}, heard_).summary.judge_failed);
  EXPECT_THAT(heard_.warnings, ::testing::Contains(HasSubstr("missing or damaged")));
}

TEST_F(Rejudge, TellsWhatChangesAndADryRunRecordsNone) {
  enter("a", "takes 20 wrong_at 8");
  send("b", {"takes 30"});
  fs::remove_all(folder() / place_ / "tree");
  rules("", "cases: {n: 8}");
  for (const bool dry_run : {true, false}) {
    const FolderPointer results = open();
    Strings changes;
    for (const Change& change : rejudge(results, settings(), {.dry_run = dry_run}, heard_).changes) {
      if (change.after.verdict)
        changes.push_back(change.team + " " + name_of(*change.after.verdict) + " " +
                          std::to_string(change.after.rank.value_or(0)));
    }
    EXPECT_THAT(changes, ElementsAre("a wrong_answer 0", "b accepted 1"));
    EXPECT_EQ(results->record().history("a", operator_).judgings.size(), dry_run ? 1 : 2);
    EXPECT_EQ(entry("a").status.accepted(), dry_run);
  }
}

}  // namespace
}  // namespace opjudge::testing
