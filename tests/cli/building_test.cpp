// How an entry is built: its further sources, its own names, and a cache that cannot be trusted.
#include <regex>

#include "tests/support/contest.hpp"

namespace opjudge::testing {
namespace {

class Building : public SmallContest {
 protected:
  Result compiled(const std::string& text) const {
    return opjudge({"run", write("tree/a/reduce_sum.cpp", text), "--compile-only"});
  }
};

TEST_F(Building, AFurtherSourceIsKeptWithTheEntryAndJudgedAgainWhenItChanges) {
  const auto start_at = [&](const std::string& index) {
    write("tree/a/start.cpp", "int start() { return " + index + "; }");
  };
  enter("a", "int start();\n" + honest_sum("in += start(), n -= start();"));
  start_at("0");
  EXPECT_THAT(score(), ElementsAre("a", "reference"));
  EXPECT_THAT(last_.err, Not(HasSubstr("fits no operator")));
  EXPECT_EQ(entry("a").status.verdict, Verdict::accepted);

  fs::rename(folder() / "tree", folder() / "away");
  EXPECT_EQ(opjudge({"replay", file_of("a"), "--no-reference"}).status, 0);
  fs::rename(folder() / "away", folder() / "tree");

  start_at("1");
  EXPECT_THAT(score(), ElementsAre("a"));
  EXPECT_EQ(entry("a").status.verdict, Verdict::wrong_answer);
}

TEST_F(Building, AFurtherSourceAnswersForItsErrorsAndItsLibraries) {
  const std::string text = "int start();\n" + honest_sum("n -= start();");
  write("tree/a/start.cpp", "int start() {\n  return nothing;\n}");
  EXPECT_THAT(compiled(text).out, HasSubstr("compile_error: start.cpp:2:"));
  write("tree/a/start.cpp", "#include <thrust/reduce.h>\nint start() { return 0; }");
  rules("", "forbid: thrust, cases: {n: 999}");
  EXPECT_THAT(compiled(text).out, HasSubstr("forbids thrust"));
}

// A name that is added to these headers must be added to those that the wrapper can hide.
TEST_F(Building, EveryNameOfTheAdapterIsFreeForAnEntry) {
  const std::regex declaration(R"(\n(?:struct|concept|using|bool|inline constexpr \w+) (\w+))");
  std::string own = "namespace opjudge {}\nusing namespace opjudge;\n";
  for (const char* header : {"adapter.hpp", "call.hpp"}) {
    const std::string text = read_file(source_folder() / "include/opjudge" / header);
    for (std::sregex_iterator found(text.begin(), text.end(), declaration), end; found != end; ++found)
      own += found->format("struct $1 {};\n$1 own_$1;\n");
  }
  ASSERT_THAT(own, HasSubstr("own_Binding"));
  const Result result = compiled(own + honest_sum());
  EXPECT_EQ(result.status, 0) << result.out;
}

TEST_F(Building, ATeamsOwnCopyOfAHeaderStillWinsOverTheSystems) {
  write("tree/a/search.h", "constexpr int own_constant = 0;");
  EXPECT_EQ(compiled("#include <search.h>\n" + honest_sum("n += own_constant;")).status, 0);
}

TEST_F(Building, AFailedAssertionNamesTheTeamsOwnFile) {
  enter("a", "#include <cassert>\n" + honest_sum("assert(n < 0);"));
  enter("b", "void check(int n);\n" + honest_sum("check(n);"));
  write("tree/b/lib/check.cpp", "#include <cassert>\nvoid check(int n) { assert(n < 0); }");
  score();
  EXPECT_THAT(entry("a").status.reason, HasSubstr("at reduce_sum.cpp:4: n < 0)"));
  EXPECT_THAT(entry("b").status.reason, HasSubstr("at lib/check.cpp:2: n < 0)"));
}

TEST_F(Building, ADamagedObjectInTheCacheIsCompiledAgain) {
  enter("a", honest_sum());
  const auto status = [&] {
    return opjudge({"run", "tree/a/reduce_sum.cpp", "--mode", "performance", "--no-reference"},
                   {"OPJUDGE_CACHE=cache"})
        .status;
  };
  ASSERT_EQ(status(), 0);
  const std::vector<fs::path> files = visible_children(folder() / "cache/objects");
  const fs::path object = *std::ranges::find(files, ".so", &fs::path::extension);
  const std::string sound = read_file(object);
  for (const std::string& damaged :
       {sound.substr(0, sound.size() / 2), sound.substr(0, 4096) + std::string(sound.size() - 4096, '\0')}) {
    write(object, damaged);
    EXPECT_EQ(status(), 0);
    EXPECT_NE(read_file(object), damaged);
  }
}

}  // namespace
}  // namespace opjudge::testing
