// What opjudge 0.1.0 wrote and offered, kept in tests/releases/0.1.0/, which every later release must honour.
// These tests only run the program, and are never edited to fit a change. Keys, flags and files may be added.
#include <map>
#include <set>

#include "base/files.hpp"
#include "base/text.hpp"
#include "base/yaml_input.hpp"
#include "tests/support/support.hpp"

namespace opjudge::testing::release_0_1 {
namespace {

const std::string stored_device = "Example CPU, 2 cores";

fs::path release_folder() { return source_folder() / "tests/releases/0.1.0"; }

std::vector<fs::path> files_under(const fs::path& folder) {
  std::vector<fs::path> files;
  for (const fs::directory_entry& file : fs::recursive_directory_iterator(folder)) {
    if (file.is_regular_file()) files.push_back(file.path());
  }
  std::ranges::sort(files);
  return files;
}

// The files of entries, without their logs, in entries/ and history/ of a results folder.
std::vector<fs::path> entry_files(const fs::path& results) {
  std::vector<fs::path> files;
  for (const char* part : {"entries", "history"}) {
    if (!fs::exists(results / part)) continue;
    for (const fs::path& file : files_under(results / part)) {
      if (file.extension() == ".yaml") files.push_back(file);
    }
  }
  return files;
}

// Everything in `old` is in `now`, with the same value and at the same place in its list.
void expect_included(const YamlNode& old, const YamlNode& now, const std::string& where) {
  ASSERT_EQ(now.kind, old.kind) << where;
  EXPECT_EQ(now.text, old.text) << where;
  if (old.kind == YamlNode::Kind::list) {
    ASSERT_EQ(now.children.size(), old.children.size()) << where;
    for (std::size_t i = 0; i < old.children.size(); ++i)
      expect_included(old.children[i], now.children[i], where + "[" + std::to_string(i) + "]");
  } else if (old.kind == YamlNode::Kind::map) {
    for (const YamlNode& field : old.children) {
      ASSERT_NE(now.find(field.key), nullptr) << where << " has lost " << field.key;
      expect_included(field, now.at(field.key), where + "." + field.key);
    }
  }
}

void expect_same_leaderboard(const YamlNode& old, const YamlNode& now) {
  for (const char* part : {"boards", "standings"}) expect_included(old.at(part), now.at(part), part);
}

// Each ranked case's parameters and dataset, which are the keys before its time.
Strings ranked_cases(const YamlNode& variant) {
  Strings cases;
  for (const YamlNode* result : variant.at("cases").items()) {
    cases.emplace_back();
    for (const YamlNode& field : result->entries()) {
      cases.back() += field.key + "=" + field.text + " ";
      if (field.key == "dataset") break;
    }
  }
  return cases;
}

// A wrong answer's reason names the case, the seed and the values, so it repeats only if the inputs do.
void expect_same_outcome(const YamlNode& old, const Result& result) {
  const std::string verdict = old.at("verdict").text;
  ASSERT_EQ(result.status, verdict == "accepted" ? 0 : 1) << result.out << result.err;
  const YamlNode now = result.yaml();
  for (const char* key : {"team", "operator", "verdict", "seed"}) EXPECT_EQ(now.at(key).text, old.at(key).text);
  if (old.at("team").text != "reference")
    expect_included(old.at("source").at("digest"), now.at("source").at("digest"), "digest");
  if (verdict == "wrong_answer") {
    EXPECT_THAT(now.at("reason").text, HasSubstr(old.at("reason").text));
  }
  const std::vector<const YamlNode*> variants = old.at("variants").items();
  ASSERT_EQ(now.at("variants").items().size(), variants.size());
  for (std::size_t i = 0; i < variants.size(); ++i)
    EXPECT_EQ(ranked_cases(*now.at("variants").items()[i]), ranked_cases(*variants[i]));
}

class FirstRelease : public InFolder {
 protected:
  void SetUp() override { fs::copy(release_folder(), folder(), fs::copy_options::recursive); }

  std::string this_device() const {
    const YamlNode listing = opjudge({"list", "--backend", "cpu", "--format", "yaml"}).yaml();
    return listing.at("backends").items().at(0)->at("device").text;
  }

  // Makes results/ what the release would have written on a device of another name.
  void move_results_to(const std::string& device) const {
    const fs::path results = release_folder() / "results";
    fs::remove_all(folder() / "results");
    for (const fs::path& file : files_under(results)) {
      write("results/" + replace_all(file.lexically_relative(results), stored_device, path_component(device)),
            replace_all(read_file(file), stored_device, device));
    }
  }

  // Scores the tree with one more team. Every judging and source of before must be somewhere in the folder still.
  void expect_scoring_goes_on() const {
    const fs::path results = folder() / "results";
    std::set<std::string> sources;
    for (const fs::path& file : files_under(results / "sources")) sources.insert(read_file(file));
    std::map<fs::path, std::string> judgings;
    for (const fs::path& file : entry_files(results)) {
      if (const YamlNode entry = load_yaml(file); entry.at("verdict").text != "skipped")
        judgings[file] = entry.at("provenance").at("judged_at").text;
    }
    const YamlNode final_before = load_yaml(results / "final/leaderboard.yaml");

    write("submissions/late/reduce_sum.cpp", read_file(folder() / "submissions/copier/reduce_sum.cpp"));
    const Result scored = opjudge({"score", "submissions", "--out", "results", "--backend", "cpu", "--operator",
                                   "reduce_sum", "--recheck", "1h"});
    ASSERT_EQ(scored.status, 0) << scored.err;

    for (const fs::path& file : files_under(results)) {
      const std::string content = read_file(file);
      sources.erase(content);
      if (file.filename().native().starts_with('.')) continue;  // an index is no record
      std::erase_if(judgings, [&](const auto& judging) { return contains(content, judging.second); });
    }
    EXPECT_THAT(sources, IsEmpty());
    EXPECT_THAT(judgings, IsEmpty());
    expect_same_leaderboard(final_before, load_yaml(results / "final/leaderboard.yaml"));
  }

  std::string verdict_of(const std::string& device, const std::string& team) const {
    return load_yaml(folder() / "results/entries" / path_component(device) / team / "reduce_sum.yaml")
        .at("verdict")
        .text;
  }
};

TEST_F(FirstRelease, BoardGivesTheSameBoardsAndStandings) {
  for (const std::string results : {"results", "results/final", "softmax/results"}) {
    SCOPED_TRACE(results);
    const YamlNode old = load_yaml(release_folder() / results / "leaderboard.yaml");
    // The second time, the folder is as the first has left it.
    for (int time = 0; time < 2; ++time) {
      fs::remove(folder() / results / "leaderboard.yaml");
      const Result ranked = opjudge({"board", results, "--format", "yaml"});
      ASSERT_EQ(ranked.status, 0) << ranked.err;
      EXPECT_THAT(ranked.err, Not(HasSubstr("warning")));
      expect_same_leaderboard(old, ranked.yaml());
      expect_same_leaderboard(old, load_yaml(folder() / results / "leaderboard.yaml"));
    }
  }
}

TEST_F(FirstRelease, AMergeIntoANewFolderGivesTheSameBoards) {
  const Result merged = opjudge({"board", "results", "--out", "merged", "--format", "yaml"});
  ASSERT_EQ(merged.status, 0) << merged.err;
  expect_same_leaderboard(load_yaml(release_folder() / "results/leaderboard.yaml"), merged.yaml());
}

TEST_F(FirstRelease, EntriesAndHistoryReplayWithNoTree) {
  for (const char* part : {"submissions", "contest.yaml", "final.yaml"}) fs::remove_all(folder() / part);
  std::vector<fs::path> files = entry_files(folder() / "results");
  files.push_back(folder() / "results/final/entries" / stored_device / "alpha/reduce_sum.yaml");
  std::map<std::string, int> replayed;
  for (const fs::path& file : files) {
    SCOPED_TRACE(file);
    const YamlNode old = load_yaml(release_folder() / file.lexically_relative(folder()));
    if (old.at("verdict").text == "skipped") continue;
    expect_same_outcome(old, opjudge({"replay", file, "--no-reference", "--format", "yaml"}));
    ++replayed[old.at("verdict").text];
  }
  EXPECT_EQ(replayed, (std::map<std::string, int>{{"accepted", 11}, {"compile_error", 1}, {"wrong_answer", 2}}));
}

TEST_F(FirstRelease, ScoreGoesOnWithTheSameDevice) {
  const std::string device = this_device();
  move_results_to(device);
  expect_scoring_goes_on();
  // The tree holds only beta's wrong version, and under `keep: best` its earlier one stands.
  for (const char* team : {"alpha", "beta", "团队 7", "late"})
    EXPECT_EQ(verdict_of(device, team), "accepted") << team;
  EXPECT_EQ(verdict_of(device, "delta"), "compile_error");
  EXPECT_FALSE(fs::exists(folder() / "results/entries" / path_component(device) / "gone/reduce_sum.yaml"));
}

TEST_F(FirstRelease, ScoreGoesOnWithAnotherDevice) {
  expect_scoring_goes_on();
  EXPECT_EQ(verdict_of(this_device(), "late"), "accepted");
  for (const char* team : {"alpha", "beta", "团队 7"})
    EXPECT_EQ(verdict_of(stored_device, team), "accepted") << team;
}

TEST_F(FirstRelease, AContestFileInGbkOpensWithItsFolderAndIsRefusedForANewOne) {
  fs::create_directory(folder() / "gbk");
  ASSERT_EQ(
      execute({find_program("tar"), "xf", source_folder() / "tests/releases/0.1.0-gbk.tar.gz", "-C", "gbk"}).status,
      0);
  fs::remove(folder() / "contest.yaml");
  const Result rejudged = opjudge({"rejudge", "gbk/results", "--backend", "cpu"});
  EXPECT_EQ(rejudged.status, 0) << rejudged.err;
  EXPECT_THAT(opjudge({"board", "gbk/results"}).out, HasSubstr("张三  rule_violation: Disqualified: 抄袭"));

  const Result anew = opjudge({"score", "gbk/submissions", "--contest", "gbk/contest.yaml", "--out", "anew"});
  EXPECT_EQ(anew.status, 2);
  EXPECT_THAT(anew.err, HasSubstr("contest.yaml:3: this line is not Unicode"));
}

TEST_F(FirstRelease, ItsSoftmaxOperatorJudgesAsBefore) {
  for (const std::string team : {"careful", "overflows"}) {
    SCOPED_TRACE(team);
    const fs::path entry = folder() / "softmax/results/entries" / stored_device / team / "softmax.yaml";
    const YamlNode old = load_yaml(entry);
    expect_same_outcome(old, opjudge({"run", "softmax/submissions/" + team + "/softmax.cpp", "--contest",
                                      "softmax/contest.yaml", "--seed", "1", "--format", "yaml"}));
    expect_same_outcome(
        old, opjudge({"replay", entry, "--contest", "softmax/contest.yaml", "--no-reference", "--format", "yaml"}));
  }
}

// The path of every value in a document, written as in commands.yaml.
void collect_keys(const YamlNode& node, const std::string& path, std::set<std::string>& keys) {
  const bool is_list = node.kind == YamlNode::Kind::list;
  keys.insert(is_list ? path + "[]" : path);
  for (const YamlNode& child : node.children)
    collect_keys(child, is_list ? path + "[]" : path + (path.empty() ? "" : ".") + child.key, keys);
}

YamlNode released_commands() { return load_yaml(release_folder() / "commands.yaml"); }

class FirstReleaseCommand : public FirstRelease, public ::testing::WithParamInterface<std::string> {
 protected:
  void expect_example_holds(const YamlNode& example) const {
    Strings arguments = example.at("arguments").scalars();
    arguments.insert(arguments.begin(), GetParam());
    SCOPED_TRACE(join(arguments, " "));
    const YamlNode* environment = example.find("environment");
    const Result result = opjudge(arguments, environment != nullptr ? environment->scalars() : Strings{});
    ASSERT_EQ(std::to_string(result.status), example.at("status").text) << result.out << result.err;
    EXPECT_THAT(result.out + result.err, Not(IsEmpty()));
    const YamlNode* due = example.find("keys");
    if (due == nullptr) return;
    if (contains(arguments, "json")) {
      EXPECT_THAT(result.out, ::testing::StartsWith("{"));
    }
    std::set<std::string> keys;
    collect_keys(result.yaml(), "", keys);
    for (const std::string& key : due->scalars())
      EXPECT_TRUE(keys.contains(lowercase(key))) << "the output has lost " << key;
  }
};

TEST_P(FirstReleaseCommand, KeepsItsExitStatusesAndKeys) {
  const YamlNode commands = released_commands();
  const YamlNode& command = commands.at(GetParam());
  for (const YamlNode* example : command.at("examples").items()) {
    if (example->find("git") == nullptr) {
      expect_example_holds(*example);
      continue;
    }
    Strings git = example->at("git").scalars();
    git.insert(git.begin(), {"/usr/bin/env", "git"});
    const Result prepared = execute(git);
    constexpr int not_found = 127;
    if (prepared.status == not_found) GTEST_SKIP() << "git is not installed";
    ASSERT_EQ(prepared.status, 0) << prepared.err;
  }
}

Strings command_names() {
  Strings names;
  const YamlNode commands = released_commands();
  for (const YamlNode& command : commands.entries()) names.push_back(command.key);
  return names;
}

INSTANTIATE_TEST_SUITE_P(Of, FirstReleaseCommand, ::testing::ValuesIn(command_names()),
                         [](const auto& name) { return replace_all(name.param, "-", "_"); });

}  // namespace
}  // namespace opjudge::testing::release_0_1
