// Rosters, and the order of the queue.
#include "service/judging/fair_queue.hpp"
#include "service/store/roster.hpp"
#include "tests/support/support.hpp"

namespace opjudge::testing {
namespace {

Strings teams_in(const std::string& text) {
  Strings names;
  for (const service::Team& team : service::parse_roster(text, "r.csv")) names.push_back(team.name);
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

TEST(Roster, WhatIsAmbiguousNamesItsLine) {
  for (const auto& [text, due] : {std::pair{"name,id\nBo,1\n\nbo,2\n", "r.csv:4: 'bo' is also on line 2"},
                                  {"a;1\nb;2\n", "r.csv:1: it has several columns"},
                                  {"team,id\n,1\n", "r.csv:2: '' cannot name a team"},
                                  {"team\nReference\n", "r.csv:2: 'Reference' cannot name a team"},
                                  {"team\n\"a\nb\n", "r.csv:2: a quotation mark"},
                                  {"team\n", "lists no team"}})
    EXPECT_THAT(complaint([text = text] { teams_in(text); }), HasSubstr(due));
}

TEST(FairQueue, NoTeamsSecondComesBeforeAnothersFirst) {
  service::FairQueue queue;
  std::int64_t number = 0;
  const auto add = [&](const char* team) { queue.add({++number, "", team}); };
  const auto judge_next = [&] {
    const std::int64_t taken = queue.take([](const auto&, std::size_t) { return true; }).value().number;
    queue.remove(taken);
    return taken;
  };
  for (const char* team : {"a", "a", "a", "b", "b"}) add(team);
  EXPECT_EQ(queue.find(4).value().position, 2);
  EXPECT_EQ(judge_next(), 1);
  add("c");
  for (const std::int64_t due : {4, 6, 2, 5, 3}) EXPECT_EQ(judge_next(), due);
}

}  // namespace
}  // namespace opjudge::testing
