// Dates with a time of day and a zone.
#include "base/moment.hpp"

#include "tests/support/support.hpp"

namespace opjudge::testing {
namespace {

TEST(Moment, IsTheSameInEverySpelling) {
  for (const char* text : {"2027-03-15T23:59+01:00", "2027-03-15 22:59:00Z", "2027/3/15 22:59 UTC",
                           "15.03.2027 23:59 +0100", "Mon, 15 Mar 2027 17:59:00 -05",
                           "March 15, 2027 11:59 PM GMT+1", "3/16/2027 04:29 +5:30", "2027-03-15t22:59:00.000000z"})
    EXPECT_EQ(format_timestamp(parse_moment(text)), "2027-03-15T22:59:00.000Z") << text;
}

TEST(Moment, WhatIsAmbiguousOrImpossibleIsRefused) {
  for (const auto& [text, due] : {std::pair{"2027-03-15T23:59", "no time zone"},
                                  {"2027-03-15", "no time of day"},
                                  {"03/04/2027 12:00Z", "day or the month"},
                                  {"2027-02-30 12:00Z", "does not have"},
                                  {"2027-03-15 12:00 CST", "neither UTC"},
                                  {"2027-03-15 25:00Z", "time of day"},
                                  {"soon", "not a date"}})
    EXPECT_THAT(complaint([text = text] { parse_moment(text); }), HasSubstr(due)) << text;
}

}  // namespace
}  // namespace opjudge::testing
