// Drawing unranked cases from a seed, and shrinking one that fails.
#include "harness/tasks/draw.hpp"

#include <set>

#include "base/sha256.hpp"
#include "harness/referee/shrink.hpp"
#include "harness/tasks/cases.hpp"
#include "tests/support/support.hpp"

namespace opjudge::testing {
namespace {

DrawRequest request_for(const Operator& op, int seed) {
  const std::vector<Case> listed = cases_for(read_cases(op.unranked, op, op.datasets), "cpu", op.variants[0]);
  return {std::to_string(seed), "cpu", op.variants[0], op.datasets, listed, {listed.back()}};
}

// Of the tiles up to 256, the first of which those cases leave some remainder out, after a whole tile; or 0.
std::size_t tile_with_a_gap(const std::vector<Case>& cases, const std::string& name) {
  std::set<std::size_t> sizes;
  for (const Case& subject : cases) sizes.insert(subject.size(name));
  for (std::size_t tile = 1; tile <= 256; ++tile) {
    std::vector<char> met(tile);
    for (auto size = sizes.lower_bound(tile); size != sizes.end(); ++size) met[*size % tile] = 1;
    if (std::ranges::count(met, 0) > 0) return tile;
  }
  return 0;
}

class Draws : public InFolder {
 protected:
  const Operator& own_operator(const std::string& keys) {
    const fs::path place = "own" + std::to_string(catalogue_.all().size());
    write(place / "plugin.cpp", "// never compiled");
    write(place / "adapter.hpp", "// never compiled");
    write(place / "operator.yaml",
          "summary: s\nclass: C\nvariants: [f32]\ninterface: i\nstatement: s\ndatasets: [uniform]\ncases: []\n" +
              keys);
    catalogue_.add(folder() / place);
    return catalogue_.all().back();
  }

  // Whether every one of 40 seeds draws a case of that kind.
  bool always_drawn(const char* name, const std::function<bool(const Case&)>& kind) const {
    const Operator& op = catalogue_.at(name);
    DrawRequest request = request_for(op, 0);
    request.version = 2;  // later ones only add the remainders
    for (int seed = 0; seed < 40; ++seed) {
      request.seed = std::to_string(seed);
      if (std::ranges::none_of(draw_checks(op, request).cases, kind)) return false;
    }
    return true;
  }

  Catalogue catalogue_;
};

TEST_F(Draws, FollowFromTheSeedAlone) {
  const Operator& op = catalogue_.at("dot");
  EXPECT_EQ(draw_checks(op, request_for(op, 1)).cases, draw_checks(op, request_for(op, 1)).cases);
  EXPECT_NE(draw_checks(op, request_for(op, 1)).cases, draw_checks(op, request_for(op, 2)).cases);
}

TEST_F(Draws, AlwaysMeetTheShapesThatFastPathsTake) {
  EXPECT_TRUE(always_drawn("gemm", [](const Case& c) {
    return (c.size("m") | c.size("n") | c.size("k")) % 128 == 0 && c.size("m") < c.size("k") &&
           c.size("k") < c.size("n");
  }));
  EXPECT_TRUE(always_drawn(
      "gemm", [](const Case& c) { return (c.size("m") | c.size("n")) % 128 == 0 && c.size("k") % 2 == 1; }));
  EXPECT_TRUE(always_drawn(
      "gemm", [](const Case& c) { return (c.size("m") | c.size("n")) % 64 == 0 && c.size("k") == 1; }));
  EXPECT_TRUE(always_drawn("topk_pair", [](const Case& c) { return c.size("k") > 8 && c.size("k") < 16; }));
  EXPECT_TRUE(
      always_drawn("topk_pair", [](const Case& c) { return c.size("n") > (1 << 22) + 5 && c.dataset == "edges"; }));
  for (const std::size_t tail : {0U, 1U, 65535U})
    EXPECT_TRUE(always_drawn("dot", [&](const Case& c) { return c.size("n") > 1 && c.size("n") % 65536 == tail; }));
  EXPECT_TRUE(always_drawn("dot", [](const Case& c) { return c.size("n") > 300'000 && c.size("n") < 900'000; }));
}

TEST_F(Draws, LeaveEveryRemainderOfEveryTileInEachSize) {
  for (const Operator& op : catalogue_.all()) {
    for (int seed = 0; seed < 3; ++seed) {
      const std::vector<Case> cases = draw_checks(op, request_for(op, seed)).cases;
      for (const ParameterSpec& spec : op.parameters)
        EXPECT_EQ(spec.choices.empty() ? tile_with_a_gap(cases, spec.name) : 0, 0) << op.name << " " << spec.name;
    }
  }
}

TEST_F(Draws, LeaveEveryRemainderThatAnOrganizersSizesAllow) {
  const Operator& op = own_operator(
      "parameters: {n: {multiple_of: 7}, k: {at_most: n}, j: {at_most: k}, few: size}\n"
      "unranked: [{n: 7, k: 1, j: 1, few: 2}, {n: 7000, k: 600, j: 20, few: 99}]\n"
      "drawn: {cases: {count: 1, sizes: {j: 1..600}}}\n");
  const std::vector<Case> cases = draw_checks(op, request_for(op, 1)).cases;
  EXPECT_EQ(tile_with_a_gap(cases, "k"), 0);
  EXPECT_EQ(tile_with_a_gap(cases, "j"), 0);
  std::set<std::size_t> tails;
  std::set<std::size_t> few;
  for (const Case& c : cases) {
    EXPECT_TRUE(c.size("n") % 7 == 0 && c.size("k") <= c.size("n") && c.size("j") <= c.size("k")) << c.label();
    tails.insert(c.size("n") % 256);
    few.insert(c.size("few"));
  }
  EXPECT_EQ(tails.size(), 256);
  EXPECT_EQ(std::tuple(few.size(), *few.begin(), *few.rbegin()), std::tuple(98U, 2U, 99U));
}

// A stored seed must go on meaning the same cases.
TEST_F(Draws, OfVersionThreeAreThoseOfVersionTwoAndThenTheRemainders) {
  const Operator& op = catalogue_.at("topk_rows");
  DrawRequest request = request_for(op, 1);
  request.version = 2;
  const DrawnChecks before = draw_checks(op, request);
  request.version = 3;
  const DrawnChecks now = draw_checks(op, request);
  ASSERT_GT(now.cases.size(), before.cases.size());
  EXPECT_TRUE(std::equal(before.cases.begin(), before.cases.end(), now.cases.begin()));
  EXPECT_EQ(now.below_ranked, before.below_ranked);
  Strings labels;
  for (const Case& subject : now.cases) labels.push_back(subject.label());
  EXPECT_EQ(sha256_of_parts(labels).substr(0, 16), "0a78a4e4d02ad6fd");
}

TEST_F(Draws, KeepToTheDatasetsThatAContestEnables) {
  const Operator& op = catalogue_.at("topk_pair");
  DrawRequest request = request_for(op, 1);
  request.datasets = {"uniform"};
  const DrawnChecks checks = draw_checks(op, request);
  std::set<std::string> datasets;
  for (const Case& subject : checks.cases) datasets.insert(subject.dataset);
  EXPECT_THAT(datasets, ElementsAre("edges", "uniform"));
  EXPECT_THAT(checks.decoy_datasets, IsEmpty());
}

TEST_F(Draws, AreNoneForAnEntryOfVersionOneOrAnOperatorThatDoesNotAsk) {
  DrawRequest replayed = request_for(catalogue_.at("dot"), 1);
  replayed.version = 1;
  const Operator& released = own_operator("parameters: {n: size}\nunranked: {n: [1, 99]}\n");
  for (const DrawnChecks& checks :
       {draw_checks(catalogue_.at("dot"), replayed), draw_checks(released, request_for(released, 1))}) {
    EXPECT_EQ(checks.version, 1);
    EXPECT_EQ(
        checks.cases.size() + checks.below_ranked.size() + checks.decoy_datasets.size() + checks.size_rules.size(),
        0);
  }
}

TEST_F(Draws, OfAnOrganizersOperatorStayWithinItsParametersAndItsListedSizes) {
  const Operator& op = own_operator(
      "parameters: {n: {at_least: 24, multiple_of: 12}, side: [left, right], k: {at_most: n}, w: {at_most: 9}}\n"
      "unranked: [{n: 36, k: 2, w: 1}, {n: 120000, k: 5000, w: 9}]\ndrawn: true\n");
  std::set<std::string> sides;
  for (int seed = 0; seed < 50; ++seed) {
    DrawnChecks checks = draw_checks(op, request_for(op, seed));
    EXPECT_GT(checks.cases.size(), 90);
    checks.cases.insert(checks.cases.end(), checks.below_ranked.begin(), checks.below_ranked.end());
    for (const Case& c : checks.cases) {
      const std::size_t n = c.size("n");
      const std::size_t k = c.size("k");
      EXPECT_TRUE(n >= 36 && n <= 120'000 && n % 12 == 0 && k >= 2 && k <= std::min<std::size_t>(n, 5000) &&
                  c.size("w") <= 9)
          << c.label();
      sides.insert(c.choice("side"));
    }
  }
  EXPECT_THAT(sides, ElementsAre("left", "right"));
}

TEST_F(Draws, MistakesInAPlanAreNamedWithTheirLine) {
  const std::string start = "parameters: {n: {multiple_of: 8}}\nunranked: {n: 8}\n";
  const std::vector<std::pair<std::string, std::string>> mistakes{
      {start + "drawn: maybe", ":10: unknown truth value 'maybe'"},
      {start + "drawn: {cases: {count: 0}}", ":10: 'count' must be 1 to"},
      {start + "drawn: {cases: {count: 1, sizes: {n: 9..1}}}", ":10: '9..1' is not a range"},
      {start + "drawn: {cases: {count: 1, sizes: {n: 9..15}}}", ":10: this range has no value"},
      {start + "drawn: {cases: {count: 1, remainder: 1}}", ":10: 'remainder' must be under"},
      {start + "drawn: {datasets: {odd: even}}", ":10: unknown dataset 'even'"},
      {"parameters: {n: {at_least: 9, at_most: 8}}\nunranked: []", ":8: no size is within these bounds"}};
  for (const auto& mistake : mistakes)
    EXPECT_THAT(complaint([&] { own_operator(mistake.first); }), HasSubstr(mistake.second));
  const Operator& op = own_operator("parameters: {n: {multiple_of: 8}}\nunranked: {n: 12}\n");
  EXPECT_THAT(complaint([&] { request_for(op, 1); }), HasSubstr(":9: n must be a multiple of 8"));
}

TEST(Shrink, KeepsTheRemainderThatAFaultNeedsAndTheStatementsBounds) {
  const std::vector<SizeRule> rules{{}, {.multiple_of = 2, .at_most = "n"}};
  const Case failed{{{"n", (1 << 20) + 37, ""}, {"k", 1000, ""}}, "uniform"};
  const Case smallest = shrink(failed, rules, [](const Case& c) {
    EXPECT_TRUE(c.size("k") >= 1 && c.size("k") <= c.size("n") && c.size("k") % 2 == 0) << c.label();
    return c.size("n") > 128 && c.size("n") % 64 == 37 && c.size("k") > 4 ? Attempt::fails : Attempt::passes;
  });
  EXPECT_EQ(smallest.label(), "n=165 k=6 dataset=uniform");
}

TEST(Shrink, EndsWhenItIsToldTo) {
  const Case failed{{{"n", 1000, ""}}, "uniform"};
  int attempts = 0;
  EXPECT_EQ(shrink(failed, {{}}, [&](const Case&) { return ++attempts < 3 ? Attempt::passes : Attempt::give_up; }),
            failed);
  EXPECT_EQ(attempts, 3);
}

}  // namespace
}  // namespace opjudge::testing
