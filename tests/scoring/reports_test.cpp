// The reports, with names that try to be something else. The page is tested in a real browser.
#include "scoring/reports/reports.hpp"

#include <nlohmann/json.hpp>

#include "scoring/entry/entry.hpp"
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

TEST(Reports, ABoardUnderEarlierRulesAddsNoPoints) {
  Entry left_behind = timed_entry("gone", 10);
  left_behind.rules = "earlier";
  const Leaderboard leaderboard =
      rank_entries({left_behind, timed_entry("reference", 100)}, {.operators = {{"op"}}});
  EXPECT_TRUE(leaderboard.boards.at(0).outdated);
  EXPECT_EQ(leaderboard.standings.at(0).ranking.size(), 1);
}

// Uses the page as a reader would, and leaves what it saw in the title.
constexpr const char* reader = R"(<script>
const all = selector => [...document.querySelectorAll(selector)];
const teams = id => all(`#${id} tbody .text`).map(cell => cell.textContent);
const seen = {title: document.title, standings: teams("standings").length, first: teams("standings")[0]};
location.hash = all("nav a")[1].hash, onhashchange();
seen.lines = all("polyline").length, seen.share = all("#shares tbody td")[1].textContent, seen.reason = teams("unranked")[1];
all("#ranking th button")[2].click(), all("#ranking th button")[2].click();
seen.slowest = teams("ranking")[0];
filter.value = "TEAM 29", filter.oninput();
seen.filtered = teams("ranking").length, seen.images = all("img, b").length;
document.body.style.width = "360px", seen.overflow = document.body.scrollWidth - document.body.clientWidth;
document.title = "seen" + encodeURIComponent(JSON.stringify(seen)).replaceAll("%", "_") + "seen";
</script></body>)";

using Page = InFolder;

TEST_F(Page, WorksInABrowserWithThreeHundredTeams) {
  const fs::path browser = find_program("chromium");
  if (browser.empty()) GTEST_SKIP() << "Chromium is not installed";
  Strings teams{script_name};
  for (int team = 1; team < 300; ++team) teams.push_back("team " + std::to_string(team));
  const fs::path page = write("page.html", replace_all(to_html("Cup %DATA%", board_of(teams)), "</body>", reader));
  const Result result =
      execute({browser, "--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking",
               "--disable-component-update", "--host-resolver-rules=MAP * ~NOTFOUND", "--user-data-dir=profile",
               "--window-size=500,800", "--dump-dom", "file://" + page.string()});
  const std::size_t start = result.out.find("<title>seen");
  ASSERT_NE(start, std::string::npos) << result.err;
  std::string json;
  for (std::size_t i = start + 11; !result.out.substr(i, 12).starts_with("seen</title>"); ++i) {
    json += result.out[i] == '_' ? static_cast<char>(std::stoi(result.out.substr(i + 1, 2), nullptr, 16))
                                 : result.out[i];
    if (result.out[i] == '_') i += 2;
  }
  const Document due{{"title", "Cup %DATA%"},
                     {"standings", 302},
                     {"first", script_name},
                     {"lines", 6},
                     {"share", "50%"},
                     {"reason", "out[0] is <b>1</b>, \"not\" 2"},
                     {"slowest", "reference"},
                     {"filtered", 11},
                     {"images", 0},
                     {"overflow", 0}};
  EXPECT_EQ(Document::parse(json).dump(), due.dump());
}

}  // namespace
}  // namespace opjudge::testing
