// Batches: what is judged again, what is kept, and what survives.
#include <iterator>
#include <random>
#include <sstream>

#include "tests/support/contest.hpp"

namespace opjudge::testing {
namespace {

using Batches = SmallContest;

TEST_F(Batches, JudgeOnlyWhatHasChanged) {
  enter("a", "#include \"own.h\"\n" + honest_sum());
  write("tree/a/own.h", "");
  enter("b", wrong_sum);
  const YamlNode plan = opjudge(score_with({"--dry-run", "--format", "yaml"})).yaml();
  EXPECT_EQ(plan.at("due").items().size(), 3);
  EXPECT_GT(std::stod(plan.at("estimate_s").text), 0);
  EXPECT_FALSE(fs::exists(folder() / "out"));
  EXPECT_THAT(score(), ElementsAre("a", "b", "reference"));
  EXPECT_THAT(last_.err, ContainsRegex("judged 2 of 2 entries in .*: 1 accepted, 1 wrong_answer"));
  EXPECT_THAT(score(), IsEmpty());

  const auto points = [&] {
    return std::stod(load_yaml(folder() / "out/leaderboard.yaml")
                         .at("standings")
                         .items()[0]
                         ->at("ranking")
                         .items()[0]
                         ->at("points")
                         .text);
  };
  const double before = points();
  rules("", "weight: 3, cases: {n: 999}");
  EXPECT_THAT(score(), IsEmpty());
  EXPECT_NEAR(points() / before, 3, 1e-4);

  write("tree/a/own.h", "int unused;");
  EXPECT_THAT(opjudge(score_with({"--dry-run"})).out, HasSubstr("its source changed\n1 to judge"));
  EXPECT_THAT(score(), ElementsAre("a"));
  EXPECT_THAT(score({"--team", "b"}), ElementsAre("b"));
  EXPECT_THAT(score({"--force"}), ElementsAre("a", "b", "reference"));
  EXPECT_THAT(score({"--time-limit", "5s"}), ElementsAre("a", "b"));
  rules("", "cases: {n: 998}");
  EXPECT_THAT(score(), ElementsAre("a", "b", "reference"));
  fs::permissions(write("other-c++", "#!/bin/sh\nexec g++ -DOTHER \"$@\"\n"), fs::perms::owner_all);
  EXPECT_THAT(opjudge(score_with({"--dry-run"}), {"OPJUDGE_CXX=./other-c++"}).out,
              HasSubstr("the toolchain changed\n3 to judge"));
  EXPECT_EQ(judgings_of("a"), 5);
}

TEST_F(Batches, LoseNothingByASlip) {
  enter("a", honest_sum());
  enter("b", slow_sum(1));
  score();
  const std::string stored = read_file(file_of("a"));
  EXPECT_THAT(opjudge(score_with({"--suite", "smoke"})).err,
              HasSubstr("holds the results of the contest 'Cup', not of the contest 'Cup' on the suite smoke"));
  write("other.yaml", "operators: reduce_sum");
  EXPECT_EQ(opjudge(score_with({"--contest", "other.yaml"})).status, 2);
  EXPECT_EQ(opjudge(score_with({"--device", "9", "--force"})).status, 3);
  EXPECT_EQ(read_file(file_of("a")), stored);

  fs::remove_all(folder() / "tree/b");
  score();
  EXPECT_THAT(verdicts(), ElementsAre("a accepted", "b accepted", "reference accepted"));
  score({"--prune"});
  EXPECT_THAT(verdicts(), ElementsAre("a accepted", "reference accepted"));
  EXPECT_EQ(judgings_of("b"), 1);
}

TEST_F(Batches, RestoreDamagedEntriesFromTheHistory) {
  for (const char* team : {"cut", "edited", "garbled", "whole"}) enter(team, honest_sum());
  score();
  const std::string cut = read_file(file_of("cut"));
  write_atomically(file_of("cut"), cut.substr(0, cut.find("\nmarks")));
  write_atomically(file_of("edited"), replace_all(read_file(file_of("edited")), "accepted", "judge_error"));
  write_atomically(file_of("garbled"), "{{{");
  write("out/.index", "nonsense");
  EXPECT_THAT(score(), IsEmpty());
  EXPECT_THAT(last_.err, ContainsRegex("cut/reduce_sum.yaml:.*damaged"));
  EXPECT_THAT(last_.err, ContainsRegex("garbled/reduce_sum.yaml:.*damaged"));
  EXPECT_THAT(last_.err, HasSubstr("edited/reduce_sum.yaml: it differs from the history's copy"));
  EXPECT_EQ(read_file(file_of("cut")), cut);
  EXPECT_THAT(verdicts(), ::testing::Each(::testing::EndsWith(" accepted")));
}

TEST_F(Batches, JudgeAgainWhatHasNoSoundCopyLeft) {
  enter("a", honest_sum());
  score();
  write_atomically(file_of("a"), "{{{");
  write_atomically(folder() / "out" / RecordReader(folder() / "out").history("a", "reduce_sum").judgings.at(0).file,
                   "");
  EXPECT_THAT(score(), ElementsAre("a"));
  EXPECT_TRUE(entry("a").status.accepted());
}

TEST_F(Batches, AJudgeThatFailsReplacesNoResult) {
  enter("a", honest_sum());
  score({"--unconfined"});
  enter("a", "#include <csignal>\n" + honest_sum("kill(getppid(), SIGKILL);"));
  for (int run = 0; run < 2; ++run) EXPECT_EQ(opjudge(score_with({"--unconfined"})).status, 3);
  EXPECT_TRUE(entry("a").status.accepted());
}

TEST_F(Batches, KeepTheBestOnlyIfTold) {
  rules("keep: best");
  const auto time_after = [&](const std::string& text) {
    enter("a", text);
    EXPECT_TRUE(contains(score(), "a"));
    return entry("a").variants.at(0).cases.at(0).time_us;
  };
  const double first = time_after(slow_sum(10));
  EXPECT_EQ(time_after(wrong_sum), first);
  EXPECT_LT(time_after(honest_sum()), first / 4);
  EXPECT_LT(time_after(slow_sum(11)), first / 4);
  EXPECT_THAT(score(), IsEmpty());
  EXPECT_EQ(judgings_of("a"), 4);
  rules();
  EXPECT_THAT(score(), IsEmpty());  // the latest version has been judged already
  EXPECT_GT(entry("a").variants.at(0).cases.at(0).time_us, 11'000);
}

TEST_F(Batches, OneVariantLeavesTheOthersTheirResults) {
  write("contest.yaml",
        "operators:\n  elementwise: {variants: [add, multiply], datasets: uniform, cases: {n: 99}}");
  const std::string starter = read_file(source_folder() / "operators/elementwise/starters/elementwise.cpp");
  write("tree/a/elementwise.cpp", starter);
  const auto measured = [&] {
    return std::ranges::count_if(entry("a").variants,
                                 [](const VariantResult& variant) { return !variant.cases.empty(); });
  };
  score({"--variant", "add"});
  EXPECT_EQ(measured(), 1);
  EXPECT_THAT(entry("a").marks, ElementsAre("starter"));
  score({"--variant", "multiply"});
  EXPECT_EQ(measured(), 2);
  EXPECT_THAT(score(), IsEmpty());
  write("tree/a/elementwise.cpp", starter + "int more;");
  score({"--variant", "add"});
  EXPECT_EQ(measured(), 2);
  EXPECT_THAT(entry("a").marks, IsEmpty());
}

class Crowd : public SmallContest {
 protected:
  void SetUp() override {
    rules();
    for (int team = 0; team < 6; ++team) {
      enter("t" + std::to_string(team), team % 2 == 0 ? slow_sum(2) : wrong_sum);
      due_.push_back("t" + std::to_string(team) + (team % 2 == 0 ? " accepted" : " wrong_answer"));
    }
  }
  Strings due_{"reference accepted"};
};

TEST_F(Crowd, AKilledBatchResumes) {
  std::mt19937 random(1);
  std::map<std::string, std::string> finished;
  for (int round = 0; round < 8; ++round) {
    start_opjudge(score_with({}))->wait_for(std::chrono::milliseconds(100 + (random() % 500)));
    const StandingEntries stored = standing_in(folder() / "out");
    EXPECT_THAT(stored.complaints, IsEmpty());
    for (const Entry& one : stored.entries) finished.try_emplace(one.team, one.seed);
  }
  score();
  EXPECT_EQ(verdicts(), due_);
  for (const auto& [team, seed] : finished) EXPECT_EQ(entry(team).seed, seed) << team;
}

TEST_F(Crowd, TwoCommandsShareTheWork) {
  const std::unique_ptr<Child> other = start_opjudge(score_with({}));
  const std::size_t mine = score().size();
  ASSERT_TRUE(other->wait_for(Seconds{300}).value().clean());
  EXPECT_EQ(mine + judged_in(read_file(folder() / "log")).size(), 7);
  EXPECT_EQ(verdicts(), due_);
  for (int team = 0; team < 6; ++team) EXPECT_EQ(judgings_of("t" + std::to_string(team)), 1);
}

TEST_F(Crowd, EveryDeviceWorksAndTimedCallsHaveItToThemselves) {
  if (std::thread::hardware_concurrency() < 2) GTEST_SKIP() << "this machine has one core";
  const Strings two{"OPJUDGE_CPU_DEVICES=2", small_cache};
  // Each call prints when it began, and lasts longer than `call`.
  constexpr double call = 0.009;
  for (int team = 0; team < 6; ++team)
    enter("t" + std::to_string(team),
          "#include <cstdio>\n#include <ctime>\n" +
              honest_sum("timespec t; clock_gettime(CLOCK_MONOTONIC, &t); printf(\"%f\\n\", t.tv_sec + 1e-9 * "
                         "t.tv_nsec); usleep(9000);"));
  const std::unique_ptr<Child> other = start_opjudge(score_with({"--out", "second"}), two);
  score({}, two);
  ASSERT_TRUE(other->wait_for(Seconds{300}).value().clean());
  std::map<std::string, std::vector<double>> starts_on;
  std::vector<std::pair<Entry, std::vector<double>>> judged;
  for (const char* results : {"out", "second"}) {
    for (const Entry& one : standing_in(folder() / results).entries) {
      if (one.team == "reference") continue;
      std::istringstream log(read_if_present(entry_path(folder() / results, one).replace_extension(".run.log")));
      judged.emplace_back(one, std::vector(std::istream_iterator<double>(log), {}));
      std::ranges::copy(judged.back().second, std::back_inserter(starts_on[one.provenance.device_id]));
    }
  }
  EXPECT_EQ(starts_on.size(), 2);
  for (const auto& [entry, starts] : judged) {
    const std::vector<double>& all = starts_on.at(entry.provenance.device_id);
    const auto was_alone = [&](double start) {
      return std::ranges::count_if(all, [&](double another) { return std::abs(another - start) < call; }) == 1;
    };
    int timed = 0;
    for (const CaseResult& one : entry.variants.at(0).cases) timed += one.samples;
    EXPECT_GT(timed, 0);
    EXPECT_GE(std::ranges::count_if(starts, was_alone), timed) << entry.team;
  }
}

TEST_F(Crowd, ShardsMergeIntoOneBoard) {
  EXPECT_THAT(score({"--shard", "1/2", "--out", "one"}), ElementsAre("reference", "t0", "t2", "t4"));
  EXPECT_THAT(score({"--shard", "2/2", "--out", "two"}), ElementsAre("reference", "t1", "t3", "t5"));
  const Result merged = opjudge({"board", "one", "two", "--out", "out", "--format", "json"});
  EXPECT_EQ(verdicts(), due_);
  EXPECT_EQ(opjudge({"board", "two", "one", "--out", "back", "--format", "json"}).out, merged.out);
  EXPECT_THAT(score(), IsEmpty());
  EXPECT_EQ(opjudge(score_with({"--shard", "0/2"})).status, 2);
  EXPECT_EQ(opjudge({"board", "one", "two"}).status, 2);
}

TEST_F(Crowd, CloseEntriesOfDifferentShardsAreSaidToBeUnsettled) {
  enter("t1", slow_sum(2));
  score({"--shard", "1/2", "--out", "one"});
  score({"--shard", "2/2", "--out", "two"});
  EXPECT_THAT(opjudge({"board", "one", "two", "--out", "out"}).err,
              HasSubstr("close entries have yet to be measured"));
  EXPECT_EQ(opjudge({"rejudge", "out", "--due"}).status, 0);
  EXPECT_THAT(opjudge({"board", "out"}).err, Not(HasSubstr("close entries")));
}

std::string square_after(const std::string& statement) {
  return "#include <unistd.h>\n#include <cstdio>\ntemplate <class T> struct SquareAlgorithm {\n"
         "void run(const T* in, T* out, int n) { " +
         statement + " for (int i = 0; i < n; ++i) out[i] = in[i] * in[i]; } };";
}

// It takes ten times as long once that file exists.
std::string square_slowed_by(const fs::path& mark) {
  return square_after("if (n == 999) usleep(access(\"" + mark.string() + "\", F_OK) == 0 ? 30000 : 3000);");
}

TEST_F(Batches, ShardsOfMachinesThatDifferInSpeedAreNotExportedTogether) {
  ASSERT_EQ(opjudge({"new-operator", "square", "own"}).status, 0);
  const std::string source = square_slowed_by(folder() / "slow");
  for (const char* file : {"own/square/default.cpp", "tree/a/square.cpp", "tree/b/square.cpp"}) write(file, source);
  write("contest.yaml", "operator_dirs: own\noperators:\n  square: {cases: {n: 999}}");
  ASSERT_EQ(opjudge({"score", "tree", "--out", "one", "--shard", "1/2", "--unconfined"}).status, 0);
  write("slow", "");
  ASSERT_EQ(opjudge({"score", "tree", "--out", "two", "--shard", "2/2", "--unconfined"}).status, 0);
  const Strings merge{"board", "two", "one", "--out", "both"};
  EXPECT_THAT(opjudge(merge).err, HasSubstr("differ in speed, so 1 submission must be measured again"));
  EXPECT_EQ(opjudge({"export", "both", "--grades", "grades.csv"}).status, 3);
  EXPECT_EQ(opjudge({"rejudge", "both", "--due", "--unconfined"}).status, 0);
  EXPECT_THAT(opjudge(merge).err, Not(HasSubstr("differ in speed")));
  EXPECT_EQ(opjudge({"export", "both", "--grades", "grades.csv"}).status, 0);
}

TEST_F(Batches, DriftIsSaidAndMeasuredAgain) {
  ASSERT_EQ(opjudge({"new-operator", "square", "own"}).status, 0);
  // The default slows down once the second team's entry has made a file.
  const fs::path mark = folder() / "mark";
  write("own/square/default.cpp", square_slowed_by(mark));
  write("tree/a/square.cpp", square_after(""));
  write("tree/b/square.cpp", square_after("fclose(fopen(\"" + mark.string() + "\", \"w\"));"));
  write("contest.yaml", "operator_dirs: own\noperators:\n  square: {cases: {n: 999}}");
  EXPECT_THAT(score({"--recheck", "1ms", "--unconfined"}),
              ElementsAre("a", "a", "b", "b", "reference", "reference"));
  EXPECT_THAT(last_.err, ContainsRegex("has drifted by .*; measuring . entries again"));
}

}  // namespace
}  // namespace opjudge::testing
