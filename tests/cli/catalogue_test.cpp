// Judges tests/submissions/<verdict>/<what is wrong>/, where a folder's name is the verdict that it must get.
// A reason.txt holds words that the reason must contain, and a contest.yaml the cases that show the fault.
#include "scoring/store.hpp"
#include "tests/support/support.hpp"

namespace opjudge::testing {
namespace {

using Row = std::tuple<std::string, std::string>;

class Catalogue : public InFolder, public ::testing::WithParamInterface<Row> {
 protected:
  static const std::string& backend() { return std::get<0>(GetParam()); }
  static const std::string& verdict() { return std::get<1>(GetParam()); }

  // Returns how many entries were judged.
  std::size_t expect_verdicts(const fs::path& tree, const Strings& teams, const Strings& rules) const {
    const TemporaryFolder results(folder());
    Strings arguments{"score", tree, "--out", results.path(), "--backend", backend(), "--seed", "1"};
    arguments.insert(arguments.end(), rules.begin(), rules.end());
    for (const std::string& team : teams) arguments.insert(arguments.end(), {"--team", team});
    const Result result = opjudge(arguments);
    EXPECT_EQ(result.status, 0) << result.err;
    std::size_t judged = 0;
    for (const Entry& entry : read_entries(results.path()).entries) {
      if (entry.team == reference_team) continue;
      EXPECT_EQ(name_of(entry.ruling.verdict), verdict()) << entry.team << ": " << entry.ruling.reason;
      EXPECT_THAT(entry.ruling.reason,
                  HasSubstr(replace_all(read_if_present(tree / entry.team / "reason.txt"), "\n", "")))
          << entry.team;
      ++judged;
    }
    return judged;
  }
};

TEST_P(Catalogue, GetsItsVerdicts) {
  if (const std::string lack = lack_of(backend()); !lack.empty()) GTEST_SKIP() << lack;
  const fs::path tree = source_folder() / "tests/submissions" / verdict();
  Strings plain;
  std::size_t due = 0;
  std::size_t judged = 0;
  for (const fs::path& team : visible_children(tree)) {
    const auto count = static_cast<std::size_t>(
        std::ranges::count(visible_children(team), backend() == "cpu" ? ".cpp" : ".cu", &fs::path::extension));
    due += count;
    if (count > 0 && fs::exists(team / "contest.yaml")) {
      judged += expect_verdicts(tree, {team.filename()}, {"--contest", team / "contest.yaml"});
    } else if (count > 0) {
      plain.push_back(team.filename());
    }
  }
  judged += expect_verdicts(tree, plain,
                            {"--suite", "smoke", "--time-limit", verdict() == "time_limit" ? "500ms" : "10s"});
  EXPECT_EQ(judged, due);
}

Strings verdict_folders() {
  Strings names;
  for (const fs::path& tree : visible_children(source_folder() / "tests/submissions"))
    names.push_back(tree.filename());
  return names;
}

INSTANTIATE_TEST_SUITE_P(On, Catalogue,
                         ::testing::Combine(::testing::Values("cpu", "cuda"),
                                            ::testing::ValuesIn(verdict_folders())),
                         [](const auto& row) { return std::get<0>(row.param) + "_" + std::get<1>(row.param); });

}  // namespace
}  // namespace opjudge::testing
