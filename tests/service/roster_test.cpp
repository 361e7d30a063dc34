// Rosters.
#include "service/store/roster.hpp"
#include "tests/support/support.hpp"

namespace opjudge::testing {
namespace {

Strings teams_in(const std::string& text, const std::string& encoding = "") {
  Strings names;
  for (const service::Team& team : service::parse_roster(text, "r.csv", encoding).teams) names.push_back(team.name);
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

TEST(Roster, GivesTheTeamsThatItsAuthorMeant) {
  const std::vector<std::pair<std::string, Strings>> rosters{
      {"First name,Last name,Groups\nAl,X,P 1\nBo,Y,P 1\nCy,Z,P 2\n", {"P 1", "P 2"}},
      {"Name;Project team no.\nAl;7\nBo;7\nCy;8\n", {"7", "8"}},
      {"name,canvas_user_id,sections,group_id,group_name\nAl,1,S,90,Red\nBo,2,S,90,Red\n", {"Red"}},
      {"Student,ID,Section,Quiz (7)\n,,,Manual Posting\n  Points Possible,,,10\n\"X, Al\",1,S,\n", {"X, Al"}},
      {"name,team\nAl,red\nBo\nCy,blue\nDi,\n", {"red", "blue"}},
      {"red\nblue\nGroup\ngreen\n", {"red", "blue", "Group", "green"}},
      {"red\nblue\n\nGroup\ngreen\n", {"red", "blue", "Group", "green"}},
      {"Name,Team (homework 2)\nAl,1\nBo,1\n", {"1"}},
      {"Student,ID,Group (71)\nAl,1,10\nBo,2,10\n", {"Al", "Bo"}},
      {"name,team\nAl,\"Red, inc\"\nBo,\"Blue, inc\"\n", {"Red, inc", "Blue, inc"}},
      {"Group Code,User Name\ng1,al\ng1,bo\n", {"g1"}},
      {"Email,What is your team's name?\na@x,Owls\nb@x,owls\n", {"Owls"}},
      {"Name;ID;Team\nAl;1;7\nBo;2;7\nTotal;2;1\n", {"7"}},
      {"Team,Name\nred,Al\nTotal Recall,Bo\n", {"red", "Total Recall"}},
      {"Last name,First name,Team\nLee,Al,1\nSum,Bo,2\n", {"1", "2"}},
      {"Spring term\nteam\nred\n", {"red"}},
      {"name,email\nAl X,a@x\nAl X,b@x\nBo,c@x\n", {"Al X (a@x)", "Al X (b@x)", "Bo"}},
      {"team,name\nRed one,Al\nRed  one,Bo\nRed\xC2\xA0one,Cy\n", {"Red one"}}};
  for (const auto& [text, due] : rosters) EXPECT_EQ(teams_in(text), due) << text;
  const service::Roster roster = service::parse_roster("Team ID,email,email\n1,a@x,b@x\n", "r.csv");
  EXPECT_THAT(roster.naming_headings, ElementsAre("Team ID"));
  EXPECT_EQ(roster.teams.at(0).details, (service::Columns{{"email", "a@x"}, {"email 2", "b@x"}}));
}

TEST(Roster, RefusesWhatWouldGiveAPersonAnothersGrade) {
  const auto cause_in = [](const std::string& text) { return complaint([&] { teams_in(text); }); };
  EXPECT_THAT(cause_in("Name;ID;Team\nAl;2,03E+11;red\n"),
              HasSubstr("r.csv:2: the id '2,03e+11' has lost its digits"));
  EXPECT_THAT(cause_in("Name,ID,Team\nAl,1,red\nBo,2,red\nAl,1,blue\n"),
              HasSubstr("r.csv:4: Al is also in 'red' on line 2"));
  EXPECT_THAT(cause_in("Prénom;Nom;Groupes\nZoé;M;A\nLéo;N;\n"), HasSubstr("r.csv:3: it has no team"));
  EXPECT_THAT(cause_in("Name;Gruppen\nAl;Keine Gruppen\n"), HasSubstr("r.csv:2: it has no team"));
}

TEST(Roster, MembersMayStandSideBySide) {
  const auto members_in = [](const std::string& text) {
    return service::parse_roster(text, "r.csv").teams.at(0).members;
  };
  using service::Columns;
  EXPECT_FALSE(
      service::parse_roster("Prénom;Nom de famille;Groupes\nZoé;M;1\nLéo;M;1\n", "r.csv").has_unknown_members);
  EXPECT_THAT(members_in("Email Address,Team,Member 1,Member 2\na@x,red,Al,Bo\n"),
              ElementsAre(Columns{{"Member", "Al"}}, Columns{{"Member", "Bo"}}));
  EXPECT_THAT(members_in("Team,Member 1,Member 2,Member 3,Room\nred,Al,Bo,,7\n"),
              ElementsAre(Columns{{"Member", "Al"}, {"Room", "7"}}, Columns{{"Member", "Bo"}, {"Room", "7"}}));
  EXPECT_THAT(members_in("Team,Student 1 email,Student 2 email\nred,a@x,b@x\n"),
              ElementsAre(Columns{{"email", "a@x"}}, Columns{{"email", "b@x"}}));
  EXPECT_EQ(members_in("Team,Name,Email 1,Email 2\nred,Al,a@x,al@y\n").size(), 1U);
  EXPECT_TRUE(service::parse_roster("team,nom\nred,Al\nred,Bo\n", "r.csv").has_unknown_members);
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
  for (const auto& [text, due] : {std::pair{"name,room\nBo,1\n\nbo,2\n", "r.csv:4: 'bo' is also on line 2"},
                                  {"name,group_name\nAl,A\nBo,\n", "r.csv:3: it has no team"},
                                  {"name,Groups\nAl,A\nBo,No groups\n", "r.csv:3: it has no team"},
                                  {"name,group\nAl,A\nBo,A\nCy,\n", "r.csv:4: it has no team under 'group'"},
                                  {"name,team\nAl,A\nBo,N/A\n", "r.csv:3: it has no team"},
                                  {"name,Groups\nAl,\"A, Lab 1\"\n", "r.csv:2: 'A, Lab 1' is several groups"},
                                  {"name,team\nAl,A;B\nBo,B\n", "r.csv:2: 'A;B' is several groups"},
                                  {"a;1\nb;2\n", "r.csv:1: it has several columns"},
                                  {"team,id\n,1\n", "r.csv:2: it has no team"},
                                  {"team\nReference\n", "r.csv:2: 'Reference' cannot name a team"},
                                  {"team\n\"a\nb\n", "r.csv:2: a quotation mark"},
                                  {"team\n", "lists no team"}})
    EXPECT_THAT(complaint([text = text] { teams_in(text); }), HasSubstr(due));
}

}  // namespace
}  // namespace opjudge::testing
