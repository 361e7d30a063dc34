// The commands that work from a results folder alone, and the faults of a record that need real processes.
#include "harness/sandbox/process/device_lock.hpp"
#include "tests/support/contest.hpp"

namespace opjudge::testing {
namespace {

class RecordCommands : public SmallContest {
 protected:
  // Each item's values for those keys, in one text.
  static Strings rows(const YamlNode& list, const Strings& keys) {
    Strings found;
    for (const YamlNode* item : list.items()) {
      Strings values;
      for (const std::string& key : keys) values.push_back(item->at(key).text);
      found.push_back(join(values, " "));
    }
    return found;
  }

  YamlNode printed(Strings arguments) {
    arguments.insert(arguments.end(), {"--format", "yaml"});
    last_ = opjudge(arguments);
    EXPECT_EQ(last_.status, 0) << last_.err;
    return last_.yaml();
  }

  void expect_refusal(const Strings& arguments, const std::string& words) const {
    const Result result = opjudge(arguments);
    EXPECT_EQ(result.status, 2) << join(arguments, " ");
    EXPECT_THAT(result.err, HasSubstr(words));
  }

  // Far from the ranked size, near which the drawn cases would now and then find it.
  const std::string wrong_at_70001_ = honest_sum("if (n == 70001) return;");
};

TEST_F(RecordCommands, HistoryListsEverySubmissionAndWhichStands) {
  rules("keep: best");
  enter("b", wrong_sum);
  for (const std::string& text : {honest_sum(), replace_all(honest_sum(), "double s", "doubles")})
    enter("a", text), score();
  fs::remove_all(folder() / "tree");
  const YamlNode all = printed({"history", "out"});
  EXPECT_THAT(rows(all, {"team", "operator", "stands"}),
              ElementsAre("a reduce_sum true", "a reduce_sum false", "b reduce_sum true"));
  const YamlNode& first = *all.items().at(0);
  EXPECT_EQ(first.at("id").text, entry("a").submission);
  EXPECT_EQ(first.at("digest").text, entry("a").source.digest);
  EXPECT_LT(first.at("submitted_at").text, all.items().at(1)->at("submitted_at").text);
  EXPECT_THAT(rows(all.items().at(1)->at("judgings"), {"verdict"}), ElementsAre("compile_error"));
  EXPECT_EQ(opjudge({"replay", first.at("judgings").items().at(0)->at("file").text, "--no-reference"}).status, 0);
  EXPECT_THAT(rows(printed({"history", "out", "--team", "B", "--operator", "reduce_sum"}), {"team"}),
              ElementsAre("b"));
  EXPECT_THAT(opjudge({"history", "out"}).out, ContainsRegex("a +reduce_sum.cpp .* accepted .* stands"));
  expect_refusal({"history", "out", "--team", "c"}, "unknown team 'c'");
  expect_refusal({"history", "out", "--operator", "sum"}, "reduce_sum");
  for (const char* command : {"history", "rejudge"})
    expect_refusal({command, "nowhere"}, "is no folder of results");
}

TEST_F(RecordCommands, RejudgeNeedsNeitherTheTreeNorTheContestFile) {
  enter("a", wrong_at_70001_);
  enter("b", slow_sum(2));
  score();
  fs::remove_all(folder() / "tree");
  rules("", "cases: {n: [70001, 999]}");
  const std::string board = read_file(folder() / "out/leaderboard.yaml");
  EXPECT_THAT(opjudge({"rejudge", "out", "--dry-run", "--team", "a"}).out,
              ContainsRegex("a +reduce_sum f32 .* accepted, rank 1 +wrong_answer"));
  EXPECT_EQ(read_file(folder() / "out/leaderboard.yaml"), board);
  EXPECT_EQ(judgings_of("a"), 1);
  EXPECT_THAT(rows(printed({"rejudge", "out"}).at("changes"), {"team", "operator"}),
              ElementsAre("a ", "b ", "a reduce_sum", "b reduce_sum"));
  EXPECT_THAT(verdicts(), ElementsAre("a wrong_answer", "b accepted", "reference accepted"));

  fs::remove(folder() / "contest.yaml");
  fs::rename(folder() / "out", folder() / "moved");
  EXPECT_THAT(printed({"rejudge", "moved", "--team", "a"}).at("changes").items(), IsEmpty());
  EXPECT_THAT(judged_in(last_.err), ElementsAre("a"));
  expect_refusal({"rejudge", "moved", "--operator", "dot"}, "does not include dot");
}

TEST_F(RecordCommands, FinalReadsTheRecordAndNotTheTree) {
  rules("points: best");
  enter("a", wrong_at_70001_);
  enter("b", slow_sum(2));
  score();
  enter("a", honest_sum());
  write("secret.yaml", "operators: {reduce_sum: {cases: {n: 70001}}}");
  const YamlNode leaderboard = printed({"final", "out", "--top", "2", "--final-contest", "secret.yaml"});
  const YamlNode& board = *leaderboard.at("boards").items().at(0);
  EXPECT_THAT(rows(board.at("ranking"), {"rank", "team", "points"}), ::testing::Contains("1 b 100.0"));
  EXPECT_THAT(rows(board.at("unranked"), {"team", "verdict"}), ElementsAre("a wrong_answer"));
  EXPECT_THAT(read_file(folder() / "out/leaderboard.md"), HasSubstr("failed in the final"));
  fs::remove_all(folder() / "tree");
  fs::remove(folder() / "secret.yaml");
  EXPECT_EQ(
      opjudge({"replay", entry_path(folder() / "out/final", entry("b", "out/final")), "--no-reference"}).status, 0);
  EXPECT_THAT(rows(printed({"history", "out/final"}), {"team"}), ElementsAre("a", "b"));
  expect_refusal({"final", "out"}, "--top");
  expect_refusal({"final", "out", "--top", "0"}, "'0' is not from 1");
  expect_refusal({"final", "out", "--top", "1", "--final-contest", "secret.yaml"}, "secret.yaml");
}

TEST_F(RecordCommands, AContestFileExtendsAnotherAndBothAreKept) {
  write("common/base.yaml",
        "name: Cup\nlimits: {call_time: 3s}\noperators: {reduce_sum: {datasets: uniform, cases: {n: 5}}}");
  write("contest.yaml", "extends: common/base.yaml\noperators: {reduce_sum: {cases: {n: 70001}}}");
  enter("a", honest_sum());
  score();
  write("common/base.yaml", replace_all(read_file(folder() / "common/base.yaml"), "3s", "4s"));
  EXPECT_THAT(score(), ElementsAre("a"));
  fs::remove_all(folder() / "common");
  expect_refusal(score_with({}), "contest.yaml:1: common/base.yaml: No such file");
  write("contest.yaml", "\nextends: ./contest.yaml");
  expect_refusal(score_with({}), "contest.yaml:2: the files extend each other in a circle");
  fs::remove(folder() / "contest.yaml");
  printed({"rejudge", "out", "--team", "a"});
  EXPECT_EQ(judgings_of("a"), 3);
  EXPECT_EQ(entry("a").provenance.call_time, "4s");
  EXPECT_EQ(entry("a").variants.at(0).cases.at(0).subject.at("n").value, 70001);
}

TEST_F(RecordCommands, AChangeToAnOperatorMakesTheBestVersionDue) {
  ASSERT_EQ(opjudge({"new-operator", "square", "own"}).status, 0);
  write("contest.yaml", "keep: best\noperator_dirs: own\noperators:\n  square: {cases: {n: 999}}");
  const auto edit = [&](const fs::path& file, const std::string& from, const std::string& to) {
    write(file, replace_all(read_file(folder() / file), from, to));
  };
  const std::string starter = read_file(folder() / "own/square/starters/square.cpp");
  for (const std::string& text : {starter, "broken " + starter + " here"})
    write("tree/a/square.cpp", text), score();
  const Entry best = entry("a");
  edit("own/square/plugin.cpp", "//", "// Edited.");
  EXPECT_THAT(score(), ::testing::IsSupersetOf({"a", "reference"}));
  EXPECT_EQ(entry("a").submission, best.submission);
  EXPECT_NE(entry("a").seed, best.seed);
  edit("own/square/operator.yaml", "class: SquareAlgorithm", "class: Renamed");
  EXPECT_THAT(rows(printed(score_with({"--dry-run"})).at("due"), {"team"}), ElementsAre("reference", "a"));
}

TEST_F(RecordCommands, AFileThatCannotBeClosedIsNotReportedAsStored) {
  enter("a", honest_sum());
  for (const std::string part : {"/sources/", "/submitted/", "/history/"}) {
    const Result result =
        opjudge(score_with({}),
                {"LD_PRELOAD=" + (build_folder() / "tests/libfailing_close.so").string(), "FAILING_CLOSE=" + part});
    EXPECT_EQ(result.status, 3);
    EXPECT_THAT(result.err, ContainsRegex("cannot write .*" + part + ".*quota"));
    EXPECT_THAT(judged_in(result.err), IsEmpty());
  }
  EXPECT_THAT(score(), ElementsAre("a", "reference"));
}

TEST_F(RecordCommands, APublicBoardHasNoTextOfAnEntrysOwn) {
  const auto throwing = [](const std::string& base) {
    return "#include <new>\nstruct Own : " + base +
           " { const char* what() const noexcept { return \"BUY NOW\"; } };\n" + honest_sum("throw Own();");
  };
  enter("a", throwing("std::bad_alloc"));
  enter("b", throwing("std::exception"));
  enter("c", "#include <cassert>\n" + honest_sum("assert(!\"BUY NOW\");"));
  score();
  for (const char* team : {"a", "b", "c"}) EXPECT_THAT(entry(team).status.reason, HasSubstr("BUY NOW"));
  EXPECT_THAT(opjudge({"board", "out", "--public", "--out", "site"}).out, Not(HasSubstr("BUY")));
  for (const fs::path& file : visible_children(folder() / "site"))
    EXPECT_THAT(read_file(file), Not(HasSubstr("BUY"))) << file;
  EXPECT_THAT(read_file(folder() / "site/leaderboard.yaml"), HasSubstr("withheld"));
}

TEST_F(RecordCommands, OneProcessDoesNotCompileWhileAnotherMeasures) {
  enter("a", "broken");
  score();
  const Strings compile{"run", "tree/a/reduce_sum.cpp", "--compile-only"};
  const auto start = Clock::now();
  ASSERT_EQ(opjudge(compile).status, 1);
  const Seconds usual = std::min<Seconds>(Clock::now() - start, Seconds{1});
  std::optional<DeviceLock> measuring(std::in_place, entry("a").provenance.device_id, DeviceLock::Use::exclusive);
  const std::unique_ptr<Child> other = start_opjudge(compile);
  EXPECT_FALSE(other->wait_for(3 * usual));
  measuring.reset();
  EXPECT_EQ(other->wait_for(Seconds{300}).value().code, 1);
}

}  // namespace
}  // namespace opjudge::testing
