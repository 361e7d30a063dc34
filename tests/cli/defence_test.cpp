// What defends a rank: the record, replays, finals, marks, and what may be published.
#include "tests/support/contest.hpp"

namespace opjudge::testing {
namespace {

using Defence = SmallContest;

TEST_F(Defence, AnEntryIsReplayedAfterItsSourceAndContestHaveGone) {
  write("tree/a/detail/own.h", "");
  enter("a", "#include \"detail/own.h\"\n" + honest_sum("if (n == 999) init += 1e4;"));
  score();
  const Entry stored = entry("a");
  const Provenance& origin = stored.provenance;
  for (const std::string* field : {&origin.compiler, &origin.flags, &origin.driver, &origin.host, &origin.device_id,
                                   &origin.judge, &origin.judged_at})
    EXPECT_NE(*field, "");
  fs::remove_all(folder() / "tree");
  fs::remove(folder() / "contest.yaml");
  const Result replayed = opjudge({"replay", file_of("a"), "--format", "yaml"});
  EXPECT_EQ(replayed.status, 1);
  EXPECT_EQ(replayed.yaml().at("reason").text, stored.status.reason);
  EXPECT_THAT(replayed.err, Not(HasSubstr("warning")));
  EXPECT_THAT(opjudge({"replay", file_of("a"), write("reduce_sum.cpp", honest_sum())}).err,
              HasSubstr("is not the source that"));
}

TEST_F(Defence, AFinalOnSecretCasesFindsWhoFitsOnlyThePublicOnes) {
  enter("fitted", honest_sum("if (n == 77713) return;"));  // beyond the sizes that are drawn
  enter("second", slow_sum(3));
  enter("third", slow_sum(20));
  write("secret.yaml", "operators:\n  reduce_sum: {datasets: uniform, cases: {n: 77713}}");
  score();
  opjudge({"final", "out", "--top", "2", "--final-contest", "secret.yaml"});
  EXPECT_THAT(verdicts("out/final"), ElementsAre("fitted wrong_answer", "reference accepted", "second accepted"));
  EXPECT_TRUE(entry("fitted").status.accepted());
  opjudge({"final", "out", "--top", "1"});
  EXPECT_THAT(verdicts("out/final"), ElementsAre("fitted accepted", "reference accepted"));
}

TEST_F(Defence, CopiesAreMarkedAndTheDisqualifiedUnranked) {
  rules("disqualified: {Cheat: read a rival's file}");
  enter("a", honest_sum());
  enter("b",
        replace_all("// all my own work\n" + replace_all(honest_sum(), "; ", ";\n  /* think */ "), "\n", "\r"));
  enter("cheat", honest_sum("int x;"));
  enter("lazy", read_file(source_folder() / "operators/reduce_sum/starters/reduce_sum.cpp"));
  enter("plain", read_file(source_folder() / "reference/reduce_sum.cpp"));
  score();
  for (const char* line : {" a [^\n]*identical to b\n", " b [^\n]*identical to a\n", " lazy [^\n]*starter\n",
                           " plain [^\n]*default\n", "cheat  rule_violation: Disqualified: read a rival's file"})
    EXPECT_THAT(last_.out, ContainsRegex(line));
  EXPECT_EQ(opjudge({"board", "out"}).out, last_.out);
}

TEST_F(Defence, ThePublicCopyHasNoSeedHostOrCompilerOutput) {
  enter("broken", "secret_name x;");
  enter("wrong", wrong_sum);
  score();
  ASSERT_THAT(read_file(folder() / "out/leaderboard.html"),
              ::testing::AllOf(HasSubstr("secret_name"), HasSubstr(entry("wrong").seed)));
  ASSERT_EQ(opjudge({"board", "out", "--public", "--out", "site"}).status, 0);
  EXPECT_EQ(std::distance(fs::directory_iterator(folder() / "site"), {}), 6);
  EXPECT_EQ(read_file(folder() / "site/index.html"), read_file(folder() / "site/leaderboard.html"));
  for (const fs::path& file : visible_children(folder() / "site")) {
    EXPECT_THAT(read_file(file), HasSubstr("wrong_answer"));
    for (const std::string& secret :
         {std::string("secret"), entry("wrong").seed, "\"" + entry("wrong").provenance.host + "\""})
      EXPECT_THAT(read_file(file), Not(HasSubstr(secret))) << file;
  }
  EXPECT_EQ(opjudge({"board", "out", "--public", "--out", "out"}).status, 2);
}

TEST_F(Defence, NoLibraryIsTakenFromTheCurrentFolder) {
  write("libc.so.6", "a team's file");
  enter("a", honest_sum());
  const Result result = opjudge(score_with({}));
  EXPECT_THAT(result.err, HasSubstr("1 accepted"));
  for (const fs::directory_entry& file : fs::recursive_directory_iterator(build_folder() / "lib/opjudge")) {
    if (!file.is_regular_file()) continue;
    EXPECT_THAT(execute({find_program("ldd"), file.path()}).out, HasSubstr("libc.so.6 => /")) << file.path();
  }
}

TEST_F(Defence, FilesThatEntriesCouldReadAreRefusedWithTheCause) {
  const auto expect_refusal = [&](const Strings& arguments, const Strings& variables, const std::string& words) {
    const Result result = opjudge(arguments, variables);
    EXPECT_EQ(result.status, 2) << words;
    EXPECT_THAT(result.err, ContainsRegex(words));
  };
  enter("a", honest_sum());
  write("libraries/rules.yaml", read_file(folder() / "contest.yaml"));
  fs::create_directory_symlink("libraries", folder() / "link");
  const std::string libraries = "LD_LIBRARY_PATH=" + (folder() / "libraries").string();
  expect_refusal({"score", "tree", "--out", "link/out"}, {libraries}, "link/out is inside .* LD_LIBRARY_PATH");
  EXPECT_FALSE(fs::exists(folder() / "libraries/out"));
  expect_refusal(score_with({"--contest", "link/rules.yaml"}), {libraries}, "rules.yaml is inside");
  expect_refusal(score_with({"--readable", "tree"}), {}, "tree is inside .* `readable`");
  expect_refusal(score_with({"--readable", "tree", "--dry-run"}), {}, "tree is inside");
  fs::permissions(write("toolkit/bin/hipcc", "#!/bin/sh\n"), fs::perms::owner_all);
  fs::create_directory(folder() / "toolkit/include");
  expect_refusal({"score", "tree", "--out", "toolkit/include/out"},
                 {"OPJUDGE_HIPCC=" + (folder() / "toolkit/bin/hipcc").string()}, "the compiler for hip needs it");

  fs::create_directory(folder() / "tre");
  score({"--readable", "tre"});
  expect_refusal({"rejudge", "out", "--readable", "."}, {}, "out is inside");
  expect_refusal({"final", "out", "--top", "1", "--final-contest", "libraries/rules.yaml"}, {libraries},
                 "rules.yaml is inside");
}

TEST_F(Defence, ResultsOfTheFirstReleaseOpenWhole) {
  fs::copy(source_folder() / "tests/releases/1", folder() / "out", fs::copy_options::recursive);
  const YamlNode before = load_yaml(folder() / "out/leaderboard.yaml");
  const Result ranked = opjudge({"board", "out", "--format", "yaml"});
  EXPECT_THAT(ranked.err, Not(HasSubstr("warning")));
  const YamlNode after = ranked.yaml();
  for (const char* key : {"team", "points"}) {
    EXPECT_EQ(after.at("standings").items().at(0)->at("ranking").items().at(0)->at(key).text,
              before.at("standings").items().at(0)->at("ranking").items().at(0)->at(key).text);
  }
  enter("new", honest_sum());
  score();
  EXPECT_THAT(verdicts(), ::testing::IsSupersetOf({"old accepted", "older wrong_answer", "new accepted"}));
}

}  // namespace
}  // namespace opjudge::testing
