// Contest files, as people write and save them.
#include "harness/contest/contest_file.hpp"

#include "tests/support/support.hpp"

namespace opjudge::testing {
namespace {

class ContestFile : public InFolder {
 protected:
  Contest load(const std::string& text, const std::string& suite = "") {
    return load_contest(catalogue_, write("c.yaml", text), suite);
  }

  Strings labels(const std::string& text, const std::string& suite = "") {
    const Contest contest = load(text, suite);
    Strings result;
    for (const Case& subject : cases_for(contest.operators.at(0).ranked, "cpu", contest.operators[0].variants[0]))
      result.push_back(subject.label());
    return result;
  }

  Catalogue catalogue_;
};

std::string topk_cases(const std::string& row) {
  return "operators:\n  topk_pair:\n    cases:\n      - " + row + "\n";
}

TEST_F(ContestFile, ListsMultiplyOut) {
  EXPECT_THAT(
      labels(topk_cases("{n: [1K, 2^10], k: [1, n], order: descending}")),
      ElementsAre("n=1000 k=1 order=descending dataset=uniform", "n=1000 k=1000 order=descending dataset=uniform",
                  "n=1024 k=1 order=descending dataset=uniform", "n=1024 k=1024 order=descending dataset=uniform"));
}

TEST_F(ContestFile, SavedAnyWayItMeansTheSame) {
  const std::string clean = topk_cases("{n: [1M], k: [32], order: [ascending]}");
  std::string utf16 = "\xff\xfe";
  for (const char c : clean) utf16 += std::string{c, '\0'};
  for (const std::string& text :
       Strings{"\xef\xbb\xbf" + clean, replace_all(clean, "\n", "\r\n"), replace_all(clean, "\n", "\r"), utf16,
               "---\n" + clean + "\t\n\t# note\n...\n", "# \xd6\xd0\xce\xc4\n" + clean,
               "Operators:\n  TopK_Pair:\n    CASES: {N: '1000000', K: \"32\", Order: Ascending}",
               topk_cases("&a {n: 1e6, k: 32, order: ascending}\n      - *a\n      - {<<: *a, n: 1_000_000}")}) {
    EXPECT_THAT(labels(text), ElementsAre("n=1000000 k=32 order=ascending dataset=uniform")) << text;
  }
}

TEST_F(ContestFile, SuitesFillInAndReplaceCases) {
  const Strings smoke{"n=1000000 k=32 order=descending dataset=uniform"};
  EXPECT_EQ(labels("extends: smoke\noperators:\n  topk_pair:\n"), smoke);
  EXPECT_EQ(labels("extends: smoke\noperators: [topk_pair]\n"), smoke);
  EXPECT_EQ(labels("operators:\n  topk_pair:\n").size(), 20);
  const std::string own = "limits: {call_time: 2s}\n" + topk_cases("{n: 9, k: 1}");
  EXPECT_EQ(labels(own, "smoke"), smoke);
  EXPECT_EQ(load(own, "smoke").limits.call_time, Seconds{2});
}

TEST_F(ContestFile, RulesChangeWithCasesButNotWithWeights) {
  const auto hash = [&](const std::string& rule) {
    return rules_hash(load("operators:\n  topk_pair: {" + rule + "}").operators[0], "cpu", "m");
  };
  EXPECT_EQ(hash(""), hash("weight: 3"));
  EXPECT_NE(hash(""), hash("cases: {n: 9, k: 1}"));
  EXPECT_NE(hash(""), hash("datasets: [uniform, nan]"));
}

TEST_F(ContestFile, MistakesAreNamedWithTheirLine) {
  const std::vector<std::pair<std::string, std::string>> mistakes{
      {topk_cases("{n: [1,000,000], k: 1}"), ":4: '000' begins with a zero"},
      {topk_cases("{n: 1,000,000, k: 1}"), ":4: a comma splits this number"},
      {topk_cases("{n: 10, k: 11}"), ":4: k = 11 is above n = 10"},
      {topk_cases("{n: 2^31, k: 1}"), ":4: n = 2147483648 is above 2^31 - 1"},
      {topk_cases("{n: 0, k: 1}"), ":4: n must be at least 1"},
      {topk_cases("{n: 10}"), ":4: the key 'k' is missing"},
      {topk_cases("{n: [], k: 1}"), ":4: 'n' has no value"},
      {topk_cases("{n: 10, k: 1, dataset: unifrom}"), ":4: unknown dataset 'unifrom'; did you mean 'uniform'?"},
      {topk_cases("{n: [10, k: 1}"), ":4: "},
      {"operators:\n\ttopk_pair:\n", ":2: a tab in the indentation"},
      {"name: a\nNAME: b\n", ":2: the key 'name' is repeated"},
      {"late: 1\n", ":1: unknown key 'late'. The choices"},
      {"nmae: a\n", ":1: unknown key 'nmae'; did you mean 'name'?"},
      {"name: a\noperator:\n  topk_pair:\n", ":2: unknown key 'operator'; did you mean 'operators'?"},
      {"operators:\n  topk:\n", ":2: unknown operator 'topk'"},
      {"operators: [topk_pair]\nname: \"open\n", ":2: this quote is never closed"},
      {"operators: [topk_pair]\n---\nname: b\n", ":3: a second document"},
      {"name:\u00a0a\n", ":1: a no-break space"},
      {"```yaml\nname: a\n```\n", ":1: a Markdown fence"},
      {"format: 2\n", ":1: the file has format 2"},
      {"limits: {memory: 16}\n", ":1: '16' is under 1 MiB"},
      {"name: &a [*a]\n", ":1: this alias refers to the value that contains it"},
      {"", ":1: the key 'operators' is missing"},
  };
  for (const auto& mistake : mistakes)
    EXPECT_THAT(complaint([&] { load(mistake.first); }), HasSubstr("c.yaml" + mistake.second));
}

TEST_F(ContestFile, EveryBoundIsEnforced) {
  std::string bomb = "a0: &a0 [x, x, x, x, x, x, x, x]\n";
  std::string sizes = "1";
  for (int i = 1; i < 50; ++i) {
    const std::string alias = "*a" + std::to_string(i - 1);
    bomb += "a" + std::to_string(i) + ": &a" + std::to_string(i) + " [" + join(Strings(8, alias)) + "]\n";
    sizes += ", " + std::to_string(i + 1);
  }
  EXPECT_THAT(complaint([&] { load(bomb); }), HasSubstr("expands to more than 50000 values"));
  EXPECT_THAT(complaint([&] { load("name: " + std::string(5000, '[')); }), HasSubstr("nested more than 16 deep"));
  EXPECT_THAT(complaint([&] { load(std::string(300'000, '#')); }), HasSubstr("larger than the limit"));
  EXPECT_THAT(complaint([&] { load(topk_cases("{n: [" + join(Strings(50, "1M")) + "], k: [" + sizes + "]}")); }),
              HasSubstr("more than 2000 cases"));
}

// The text is hashed into stored judgings, which must stay current.
TEST(Limits, AreDescribedAsTheyAlwaysWere) {
  EXPECT_EQ(describe_limits({.call_time = Seconds{0.5}, .hidden_folder = "results"}),
            "0.5 600 300 17179869184 17179869184 0 268435456 1024 true 4194304");
}

}  // namespace
}  // namespace opjudge::testing
