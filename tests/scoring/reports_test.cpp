// The reports, with names that try to be something else. The page is tested in a real browser.
#include "scoring/reports/reports.hpp"

#include <nlohmann/json.hpp>

#include "scoring/entry/entry.hpp"
#include "scoring/reports/text_report.hpp"
#include "tests/support/support.hpp"

namespace opjudge::testing {
namespace {

const std::string script_name =
    "</script><script>document.title='hacked'</script><img src=x onerror=\"document.title='hacked'\">";

Entry timed_entry(const std::string& team, double time) {
  Entry entry{.team = team,
              .operator_name = "op",
              .backend = "cpu",
              .device = "chip",
              .unit = "G/s",
              .rules = "r",
              .timing = "clock",
              .variants = {{"v"}}};
  for (const std::int64_t n : {1000, 4000})
    entry.variants[0].cases.push_back({{{{"n", n, ""}}, "uniform"}, time, 0, 10, static_cast<double>(n) / time, 7});
  return entry;
}

Leaderboard board_of(const Strings& teams) {
  std::vector entries{timed_entry("reference", 5000), timed_entry("rejected", 1)};
  entries[1].variants[0] = {"v", {Verdict::wrong_answer, "out[0] is <b>1</b>, \"not\" 2"}};
  for (const std::string& team : teams)
    entries.push_back(timed_entry(team, 10.0 * static_cast<double>(entries.size())));
  return rank_entries(entries, {.operators = {{"op"}}});
}

TEST(Reports, CsvIsSafeInASpreadsheet) {
  const std::string csv = to_csv(board_of({"队伍, \"甲\"", "=1+1", " @x", "＝1"}));
  EXPECT_THAT(csv, ::testing::StartsWith("\xef\xbb\xbftable,"));
  EXPECT_THAT(
      csv,
      HasSubstr(
          "board,\"op\",\"v\",\"cpu\",\"chip\",\"G/s\",1,\"队伍, \"\"甲\"\"\",accepted,100,250,50,\"\",\"\"\r\n"));
  for (const char* cell : {",\"'=1+1\",", ",\"' @x\",", ",\"'＝1\",", ",\"out[0] is <b>1</b>, \"\"not\"\" 2\"\r\n"})
    EXPECT_THAT(csv, HasSubstr(cell));
}

TEST(Reports, MarkdownKeepsTextAsText) {
  EXPECT_THAT(to_markdown("x", board_of({"a|b *c* _d_ e_f"})),
              HasSubstr(R"(| 1 | a\|b \*c\* \_d\_ e_f | 100.0 |)"));
}

TEST(Reports, ASmallShareOfTheFloorDoesNotReadAsNone) {
  EXPECT_THAT(to_text(timed_entry("near", 20), Palette{}), HasSubstr(" 50.0%"));
  EXPECT_THAT(to_text(timed_entry("far", 70'000), Palette{}), HasSubstr(" <0.1%"));
}

TEST(Reports, AFigureThatIsNotKnownIsNotPrintedAsZero) {
  Entry entry = timed_entry("a", 20);
  for (CaseResult& result : entry.variants[0].cases) result.floor_us = 0;
  EXPECT_THAT(to_text(entry, Palette{}), Not(HasSubstr("%")));
  entry.variants[0].cases[0].noise = 0.0002;
  EXPECT_THAT(to_text(entry, Palette{}), HasSubstr(" <0.1%"));
}

TEST(Reports, ABoardUnderEarlierRulesAddsNoPoints) {
  Entry left_behind = timed_entry("gone", 10);
  left_behind.rules = "earlier";
  const Leaderboard leaderboard =
      rank_entries({left_behind, timed_entry("reference", 100)}, {.operators = {{"op"}}});
  EXPECT_TRUE(leaderboard.boards.at(0).outdated);
  EXPECT_EQ(leaderboard.standings.at(0).ranking.size(), 1);
}

TEST(Reports, TheDocumentCarriesEveryCase) {
  const Document board = to_document(board_of({"a"})).at("boards").at(0);
  EXPECT_EQ(board.at("cases").at(1).dump(),
            R"({"n":4000,"dataset":"uniform","reference_us":5000.0,"floor_us":10.0})");
  EXPECT_EQ(board.at("ranking").at(0).at("times_us").dump(), "[20.0,20.0]");
}

using Page = InFolder;

TEST_F(Page, AnswersAReaderWithAThousandTeamsOnTwoDevices) {
  const fs::path browser = find_program("chromium");
  if (browser.empty()) GTEST_SKIP() << "Chromium is not installed";
  std::vector entries{timed_entry("reference", 50000), timed_entry("rejected", 1), timed_entry("cheat", 11),
                      timed_entry(script_name, 20), timed_entry("team 1", 40)};
  entries[1].variants[0] = {"v", {Verdict::wrong_answer, "out[0] is <b>1</b>, \"not\" 2"}};
  entries.back().variants[0].cases[1].time_us = 60;
  entries.back().provenance.judged_at = "2027-03-01T12:00:00.000Z";
  for (int team = 2; team < 1000; ++team)
    entries.push_back(timed_entry("team " + std::to_string(team), 50 + (10 * team)));
  entries.emplace_back(timed_entry("team 1", 100)).device = "other chip";
  Leaderboard leaderboard =
      rank_entries(entries, {.operators = {{"op", 2}}, .disqualified = {{"cheat", "copied"}}});
  leaderboard.final_boards = rank_entries({entries[4]}, {}).boards;
  leaderboard.versions = {{"chip",
                           "team 1",
                           "op",
                           {{"2027-02-01T09:00:00.000Z", Verdict::time_limit},
                            {"2027-03-01T09:00:00.000Z", Verdict::accepted, 49, true}}}};
  const std::string reader =
      "<script>" + read_file(source_folder() / "tests/scoring/page_reader.js") + "</script></body>";
  const fs::path page = write("page.html", replace_all(to_html("Cup %DATA%", leaderboard), "</body>", reader));
  const Result result =
      execute({browser, "--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking",
               "--disable-component-update", "--host-resolver-rules=MAP * ~NOTFOUND", "--user-data-dir=profile",
               "--window-size=500,800", "--virtual-time-budget=5000", "--dump-dom", "file://" + page.string()});
  const std::size_t start = result.out.find("<title>seen");
  ASSERT_NE(start, std::string::npos) << result.err;
  std::string json;
  for (std::size_t i = start + 11; !result.out.substr(i, 12).starts_with("seen</title>"); ++i) {
    json += result.out[i] == '!' ? static_cast<char>(std::stoi(result.out.substr(i + 1, 2), nullptr, 16))
                                 : result.out[i];
    if (result.out[i] == '!') i += 2;
  }
  const Document due{{"title", "Cup %DATA%"},
                     {"updated", "2027-03-01T12:00:00.000Z"},
                     {"standings", 1002},
                     {"first", script_name},
                     {"notes", {"op v: rank 1 in the final", "op v: wrong_answer"}},
                     {"disqualified", {"cheat", "copied"}},
                     {"lines", 6},
                     {"time", "20.00 µs50%"},
                     {"slowest", "reference"},
                     {"focus_kept", true},
                     {"filtered", 11},
                     {"headline", "40.82 points; rank 2 of 1001. The final of op v: rank 1."},
                     {"worst_case", "n=4000 uniform, which takes 3.000× as long."},
                     {"case", {"n=4000 uniform", "60.00 µs", "20.00 µs", "3.000×", "50.00 ms", "10.00 µs"}},
                     {"versions", {"accepted", "time_limit"}},
                     {"on_other_device", "20.00 points; rank 1 of 1."},
                     {"after_back", "cpu: chip"},
                     {"reason", "out[0] is <b>1</b>, \"not\" 2"},
                     {"images", 0},
                     {"overflow", 0},
                     {"faint_text", ""}};
  EXPECT_EQ(Document::parse(json).dump(), due.dump());
}

}  // namespace
}  // namespace opjudge::testing
