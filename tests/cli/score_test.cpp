// opjudge score, as an organizer uses it.
#include "scoring/entry/entry.hpp"
#include "tests/support/support.hpp"

namespace opjudge::testing {
namespace {

using Score = InFolder;

Strings column(const YamlNode& list, const char* key) {
  Strings values;
  for (const YamlNode* item : list.items()) values.push_back(item->at(key).text);
  return values;
}

TEST_F(Score, WritesEntriesTheBoardAndTheContestsOwnFile) {
  write("contest.yaml",
        "guests: [guest]\nbackends: cpu\noperators:\n  topk_pair:\n    datasets: uniform\n    cases: {n: 1000, k: "
        "5}\n");
  write("tree/007/topk_pair.cpp", honest_topk());
  write("tree/guest/topk_pair.cpp", honest_topk());
  write("tree/twice/topk_pair.cpp", honest_topk());
  write("tree/twice/topk_pair_algorithm.cc", honest_topk());
  write("tree/wrong/topk_pair.cpp", honest_topk("return;"));
  const Result result = opjudge({"score", "tree", "--out", "out", "--format", "yaml"});
  ASSERT_EQ(result.status, 0) << result.err;
  EXPECT_EQ(result.out, read_file(folder() / "out/leaderboard.yaml"));
  EXPECT_THAT(result.err, HasSubstr("cpu wrong/topk_pair.cpp: wrong_answer\n"));
  EXPECT_THAT(result.err, Not(HasSubstr("\x1b")));

  const YamlNode leaderboard = result.yaml();
  const YamlNode& board = *leaderboard.at("boards").items().at(0);
  EXPECT_THAT(column(board.at("ranking"), "team"), ::testing::UnorderedElementsAre("007", "guest", "reference"));
  EXPECT_THAT(column(board.at("ranking"), "rank"), ::testing::UnorderedElementsAre("1", "", ""));
  EXPECT_THAT(column(board.at("unranked"), "verdict"), ElementsAre("compile_error", "wrong_answer"));
  EXPECT_THAT(column(board.at("unranked"), "reason")[0], HasSubstr("topk_pair.cpp and topk_pair_algorithm.cc"));

  const std::string device = board.at("device").text;
  const Entry entry = read_entry(folder() / "out/entries" / device / "007/topk_pair.yaml");
  EXPECT_EQ(read_entry(folder() / "out/entries" / device / "reference/topk_pair.yaml").implementation,
            "DEFAULT_REF_IMPL");
  const YamlNode report = load_yaml(folder() / "out/contest-format" / device / "007/topk_pair_performance.yaml");
  EXPECT_EQ(report.at("algorithm").text, "TopkPair");
  const YamlNode& row = *report.at("performance_data").items().at(0);
  EXPECT_EQ(row.at("data_size").text + " " + row.at("k_value").text, "1000 5");
  EXPECT_NEAR(std::stod(row.at("descending").at("time_ms").text), entry.variants.at(0).cases.at(1).time_us / 1000,
              1e-6);
  EXPECT_FALSE(fs::exists(folder() / "out/contest-format" / device / "wrong"));
}

TEST_F(Score, EverythingSkippedIsExitStatusThree) {
  write("tree/a/topk_pair.cu", "x");
  const Result result = opjudge({"score", "tree", "--out", "out", "--device", "99"});
  EXPECT_EQ(result.status, 3);
  EXPECT_THAT(result.err, HasSubstr("skipped 1 entry: the cuda back end is not usable"));
  EXPECT_EQ(standing_in(folder() / "out").entries.at(0).status.verdict, Verdict::skipped);
}

TEST_F(Score, AcceptsTheExampleTeams) {
  const Result result = opjudge({"score", source_folder() / "submissions", "--out", "out", "--suite", "smoke"});
  ASSERT_EQ(result.status, 0) << result.err;
  int accepted = 0;
  for (const Entry& entry : standing_in(folder() / "out").entries) {
    EXPECT_FALSE(entry.status.failed()) << entry.team << ": " << entry.status.reason;
    accepted += entry.status.accepted() ? 1 : 0;
  }
  EXPECT_GE(accepted, 4);
}

}  // namespace
}  // namespace opjudge::testing
