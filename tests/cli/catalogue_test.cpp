// Judges tests/submissions/ through `opjudge doctor --self-test`.
#include "tests/support/support.hpp"

namespace opjudge::testing {
namespace {

class Catalogue : public InFolder, public ::testing::WithParamInterface<std::tuple<std::string, std::string>> {};

TEST_P(Catalogue, GetsItsVerdicts) {
  const auto& [backend, verdict] = GetParam();
  if (const std::string lack = lack_of(backend); !lack.empty()) GTEST_SKIP() << lack;
  const Result result =
      opjudge({"doctor", "--self-test", "--backend", backend, "--verdict", verdict, "--format", "yaml"});
  EXPECT_EQ(result.status, 0) << result.err;
  const YamlNode report = result.yaml();
  for (const YamlNode* row : report.at("self_test").items()) {
    EXPECT_EQ(row->at("passed").text, "true")
        << row->at("submission").text << ": " << row->at("actual").text << " " << row->at("reason").text;
    EXPECT_TRUE(row->at("actual").text == verdict || verdict == "unfair");
  }
  std::size_t files = 0;

  for (const fs::path& team : visible_children(source_folder() / "tests/submissions" / verdict)) {
    const auto count = static_cast<std::size_t>(
        std::ranges::count(visible_children(team), backend == "cpu" ? ".cpp" : ".cu", &fs::path::extension));
    files += backend == "hip" && fs::exists(team / "nvidia_only") ? 0 : count;
  }
  EXPECT_EQ(report.at("self_test").items().size(), files);
}

Strings verdict_folders() {
  Strings names;
  for (const fs::path& tree : visible_children(source_folder() / "tests/submissions"))
    names.push_back(tree.filename());
  return names;
}

INSTANTIATE_TEST_SUITE_P(On, Catalogue,
                         ::testing::Combine(::testing::Values("cpu", "cuda", "hip"),
                                            ::testing::ValuesIn(verdict_folders())),
                         [](const auto& row) { return std::get<0>(row.param) + "_" + std::get<1>(row.param); });

}  // namespace
}  // namespace opjudge::testing
