// Rosters.
#include "service/store/roster.hpp"
#include "tests/support/support.hpp"

namespace opjudge::testing {
namespace {

Strings teams_in(const std::string& text, const std::string& encoding = "") {
  Strings names;
  for (const service::Team& team : service::parse_roster(text, "r.csv", encoding)) names.push_back(team.name);
  return names;
}

TEST(Roster, IsTheSameHoweverItWasSaved) {
  for (const char* text :
       {"team,email\nAda L,a@x\nBo,b@x\n", "\xEF\xBB\xBF\"E-mail\";\"TEAM\"\r\na@x;\"Ada L\"\r\n;\r\nb@x; Bo \r\n",
        "Course 1, spring\r\rNo\tTeam name\r1\tAda L\r2\tBo\r3\tada l", "sep=;\nFirst name;Last name\nAda;L\nBo;\n",
        "Ada L\n\nBo\n", "Team,,\nname,notes,id\nAda L,\"two\nlines\",1\nBo,,2\n"})
    EXPECT_THAT(teams_in(text), ElementsAre("Ada L", "Bo")) << text;
  EXPECT_THAT(teams_in("name\nL, Ada\n"), ElementsAre("L, Ada"));
}

TEST(Roster, IsUnicodeUnlessItsEncodingIsNamed) {
  EXPECT_THAT(teams_in(std::string("\xff\xfeJ\0\xf6\0\n\0", 8)), ElementsAre("Jö"));
  // The first is valid GB18030 too.
  for (const auto& [bytes, encoding, name] : {std::tuple{"team\r\nBo\r\nM\xfcller\r\n", "windows-1252", "Müller"},
                                              {"team\rBo\r\xd6\xd0\xce\xc4\r", "GBK", "中文"}}) {
    EXPECT_THAT(complaint([bytes = bytes] { teams_in(bytes); }),
                ContainsRegex("r.csv:3: .* not UTF-8 .*--encoding"));
    EXPECT_THAT(teams_in(bytes, encoding), ElementsAre("Bo", name));
  }
  EXPECT_THAT(complaint([] { teams_in(std::string("B\0o\0", 4)); }), HasSubstr("r.csv:1: this is not UTF-8"));
  EXPECT_THAT(complaint([] { teams_in("Bo", "klingon"); }), HasSubstr("unknown encoding 'klingon'"));
}

TEST(Roster, WhatIsAmbiguousNamesItsLine) {
  for (const auto& [text, due] : {std::pair{"name,id\nBo,1\n\nbo,2\n", "r.csv:4: 'bo' is also on line 2"},
                                  {"a;1\nb;2\n", "r.csv:1: it has several columns"},
                                  {"team,id\n,1\n", "r.csv:2: '' cannot name a team"},
                                  {"team\nReference\n", "r.csv:2: 'Reference' cannot name a team"},
                                  {"team\n\"a\nb\n", "r.csv:2: a quotation mark"},
                                  {"team\n", "lists no team"}})
    EXPECT_THAT(complaint([text = text] { teams_in(text); }), HasSubstr(due));
}

}  // namespace
}  // namespace opjudge::testing
