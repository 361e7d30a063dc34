// Judges tests/submissions/ through `opjudge doctor --self-test`.
#include <map>

#include "harness/judge/submission.hpp"
#include "tests/support/contest.hpp"
#include "tests/support/support.hpp"

namespace opjudge::testing {
namespace {

class Catalogue : public InFolder, public ::testing::WithParamInterface<std::tuple<std::string, std::string>> {};

TEST_P(Catalogue, GetsItsVerdicts) {
  const auto& [backend, verdict] = GetParam();
  if (const std::string obstacle = obstacle_to(backend); !obstacle.empty()) GTEST_SKIP() << obstacle;
  const bool times_matter = verdict == "unfair" || verdict == "rule_violation";
  const Result result =
      opjudge({"doctor", "--self-test", "--backend", backend, "--verdict", verdict, "--format", "yaml"},
              times_matter ? Strings{} : Strings{small_cache});
  EXPECT_EQ(result.status, 0) << result.err;
  const YamlNode report = result.yaml();
  for (const YamlNode* row : report.at("self_test").items()) {
    EXPECT_EQ(row->at("passed").text, "true")
        << row->at("submission").text << ": " << row->at("actual").text << " " << row->at("reason").text;
    EXPECT_TRUE(row->at("actual").text == verdict || verdict == "unfair");
  }
  const bool has_python =
      std::ranges::none_of(report.at("findings").items(), [&, &backend = backend](const YamlNode* finding) {
        return contains(Strings{"python", "python on " + backend}, finding->at("subject").text) &&
               !finding->at("remedy").text.empty();
      });
  std::size_t files = 0;
  for (const fs::path& team : visible_children(source_folder() / "tests/submissions" / verdict)) {
    const auto count = static_cast<std::size_t>(
        std::ranges::count(visible_children(team), backend == "cpu" ? ".cpp" : ".cu", &fs::path::extension));
    files += backend == "hip" && fs::exists(team / "nvidia_only") ? 0 : count;
    const fs::path python = team / "reduce_sum.py";
    if (has_python && fs::exists(python))
      files += language_of(python)->fit(python, backend_named(backend)) == Fit::none ? 0 : 1;
  }
  EXPECT_EQ(report.at("self_test").items().size(), files);
}

Strings verdict_folders() {
  Strings names;
  for (const fs::path& tree : visible_children(source_folder() / "tests/submissions"))
    names.push_back(tree.filename());
  std::erase(names, "shared");
  return names;
}

INSTANTIATE_TEST_SUITE_P(On, Catalogue,
                         ::testing::Combine(::testing::Values("cpu", "cuda", "hip"),
                                            ::testing::ValuesIn(verdict_folders())),
                         [](const auto& row) { return std::get<0>(row.param) + "_" + std::get<1>(row.param); });

TEST(CatalogueFiles, NoSourceIsACopyOfAnother) {
  std::map<std::string, fs::path> owners;
  for (const auto& file : fs::recursive_directory_iterator(source_folder() / "tests/submissions")) {
    if (file.is_symlink() ||
        !contains(Strings{".cpp", ".cu", ".hpp", ".cuh", ".py"}, file.path().extension().native()))
      continue;
    const auto [owner, is_new] = owners.emplace(read_file(file.path()), file.path());
    EXPECT_TRUE(is_new) << file.path() << " is a copy of " << owner->second << "; make it a symbolic link";
  }
  EXPECT_THAT(owners, Not(IsEmpty()));
}

class SelfTest : public InFolder {
 protected:
  // Returns the catalogue of a copy of opjudge, which judge_catalogue() runs.
  fs::path copy_opjudge() {
    for (const char* part : {"bin", "share"})
      fs::copy(build_folder() / part, folder() / part, fs::copy_options::recursive);
    fs::create_directory_symlink(build_folder() / "lib", folder() / "lib");
    return folder() / "share/opjudge/catalogue";
  }

  Result judge_catalogue(const std::string& verdict) {
    return execute({folder() / "bin/opjudge", "doctor", "--self-test", "--backend", "cpu", "--verdict", verdict});
  }
};

TEST_F(SelfTest, AFailureIsListedLast) {
  const fs::path catalogue = copy_opjudge();
  fs::remove_all(catalogue / "accepted");
  fs::create_directory(catalogue / "accepted");
  fs::rename(catalogue / "compile_error/empty_file", catalogue / "accepted/empty_file");
  write("share/opjudge/catalogue/accepted/honest/reduce_sum.cpp", honest_sum());
  const Result result = judge_catalogue("accepted");
  EXPECT_EQ(result.status, 3);
  EXPECT_THAT(result.out, ContainsRegex("empty_file/topk_pair.cpp [^\n]*FAILED[^\n]*\n1 of 2 submissions"));
}

TEST_F(SelfTest, AnUnfairSubmissionThatOnlyCrashesDoesNotPass) {
  const fs::path catalogue = copy_opjudge();
  fs::rename(catalogue / "unfair/background_thread/outcomes.txt", catalogue / "runtime_error/aborts/outcomes.txt");
  fs::remove_all(catalogue / "unfair");
  fs::create_directory(catalogue / "unfair");
  fs::rename(catalogue / "runtime_error/aborts", catalogue / "unfair/aborts");
  const Result result = judge_catalogue("unfair");
  EXPECT_EQ(result.status, 3);
  EXPECT_THAT(result.out, ContainsRegex("aborts/topk_pair.cpp +unfair +runtime_error +FAILED"));
}

}  // namespace
}  // namespace opjudge::testing
