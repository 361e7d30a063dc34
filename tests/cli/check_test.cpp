// opjudge check, on a repository of the test's own.
#include "tests/support/contest.hpp"

namespace opjudge::testing {
namespace {

class Check : public SmallContest {
 protected:
  void SetUp() override {
    if (find_program("git").empty()) GTEST_SKIP() << "git is not installed";
    rules("teams: {Alpha: [Alice, ann], 队伍: bob}");
    enter("alpha", "#include \"own.h\"\n" + honest_sum());
    write("tree/alpha/own.h", "");
    enter("队伍", wrong_sum);
    git({"init", "-q", "-b", "main"});
    commit();
    git({"checkout", "-q", "-b", "change"});
  }
  void git(Strings arguments) const {
    arguments.insert(arguments.begin(),
                     {find_program("git"), "-c", "user.name=test", "-c", "user.email=test@example.invalid"});
    ASSERT_EQ(execute(arguments).status, 0);
  }
  void commit() const {
    git({"add", "-A"});
    git({"commit", "-q", "-m", "change"});
  }
  Result check(const std::string& author) const {
    return opjudge({"check", "--base", "main", "--tree", "tree", "--author", author, "--no-reference"});
  }
};

TEST_F(Check, CompilesWhatItHasNoDeviceFor) {
  if (obstacle_to("cuda").empty() || !fs::exists(build_folder() / "lib/opjudge/cuda"))
    GTEST_SKIP() << "this needs nvcc and no GPU";
  write("contest.yaml", "operators: [reduce_sum]");
  commit();
  git({"branch", "-f", "main"});
  write("tree/alpha/reduce_sum.cu", "This is no program.");
  const Result broken = check("alpha");
  EXPECT_EQ(broken.status, 1) << broken.err;
  EXPECT_THAT(broken.out, HasSubstr("reduce_sum.cu:1: error"));
  write("tree/alpha/reduce_sum.cu", read_file(source_folder() / "operators/reduce_sum/starters/reduce_sum.cu"));
  EXPECT_THAT(check("alpha").out, HasSubstr("It compiles, and has not been run."));
}

TEST_F(Check, JudgesWhatChangedAndFailsOnARejection) {
  EXPECT_THAT(check("alice").out, HasSubstr("accepted\n\n- No submission has changed."));
  write("tree/alpha/own.h", "int unused;");
  commit();
  const Result accepted =
      opjudge({"check", "--base", "main", "--tree", "tree", "--author", "ALICE", "--comment", "comment.md"});
  EXPECT_EQ(accepted.status, 0) << accepted.err;
  EXPECT_THAT(accepted.out, ContainsRegex("### alpha/reduce_sum.cpp on .*: accepted"));
  EXPECT_THAT(accepted.out, Not(HasSubstr("队伍")));
  EXPECT_EQ(read_file(folder() / "comment.md"), accepted.out);
  write("tree/alpha/own.h", "#error <b>@everyone</b> [x](http:/example.invalid)");
  const Result rejected = check("ann");
  EXPECT_EQ(rejected.status, 1);
  EXPECT_THAT(rejected.out, HasSubstr(R"(\<b\>@<!-- -->everyone\</b\> \[x\](http:<!-- -->/e)"));
}

TEST_F(Check, RefusesChangesOutsideTheAuthorsFolder) {
  enter("队伍", honest_sum());
  commit();
  EXPECT_EQ(check("bob").status, 0);
  EXPECT_THAT(check("alice").out, HasSubstr("alice may not change the folder of the team 队伍."));
  git({"mv", "tree/alpha/own.h", "tree/队伍/own.h"});
  EXPECT_THAT(check("bob").out, HasSubstr("bob may not change the folder of the team alpha."));
  EXPECT_THAT(check("").out, HasSubstr("more than one team"));
}

TEST_F(Check, TakesItsRulesFromTheBase) {
  rules("teams: {alpha: mallory}");
  enter("alpha", honest_sum());
  fs::create_directory_symlink("alpha", folder() / "tree/mallory");
  commit();
  const Result result = check("mallory");
  EXPECT_EQ(result.status, 1);
  for (const char* words : {"contest.yaml is outside", "tree/mallory is outside", "mallory may not change"})
    EXPECT_THAT(result.out, HasSubstr(words));
  EXPECT_EQ(opjudge({"check", "--base", "--help-me"}).status, 2);
}

TEST_F(Check, IgnoresWhatTheBaseHasGainedSince) {
  git({"checkout", "-q", "main"});
  write("README.md", "news");
  commit();
  git({"checkout", "-q", "change"});
  enter("alpha", honest_sum());
  commit();
  EXPECT_EQ(check("alice").status, 0);
  score();
  EXPECT_EQ(entry("alpha").provenance.commit, trim(read_file(folder() / ".git/refs/heads/change")));
}

}  // namespace
}  // namespace opjudge::testing
