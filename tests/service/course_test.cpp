// A course: assignments with their own times, grades, and who was in which team.
#include "harness/results/public_view.hpp"
#include "scoring/reports/reports.hpp"
#include "service/contest/live_grades.hpp"
#include "service/store/members.hpp"
#include "service/store/roster.hpp"
#include "service/store/sources_export.hpp"
#include "tests/service/served_contest.hpp"

namespace opjudge::testing {
namespace {

// The default takes 10 ms, so "takes 10" earns 60, "takes 5" 80 and "takes 2" 100.
class Course : public ServedContest {
 protected:
  using Grades = std::map<std::string, double>;

  void SetUp() override {
    assignment();
    start();
  }

  void assignment(const std::string& keys = "weight: 1", const std::string& top = "") {
    rules(top, "cases: {n: 9}, grade: {accepted: 40, speedup: {4: 100, 1: 60}}, " + keys);
  }
  void hand_in(const std::string& team, const std::string& text) { verdict_of(upload(team, text)); }
  void pass(std::chrono::hours time) const { machine_.time.sleep(time); }

  Document rows(service::RowFor row_for = service::RowFor::team) {
    settle();
    return service::read_grades(out(), heard_, settings().devices, row_for);
  }
  Grades graded(service::RowFor row_for = service::RowFor::team) {
    Grades found;
    for (const Document& row : rows(row_for)) found[row.begin().value()] = row.at("reduce_sum grade");
    return found;
  }
  std::string note_for(const std::string& team) { return service::LiveGrades(*service_).of(team).at(0).at("note"); }
  Strings import(const std::string& roster) {
    return service::import_teams(service_->database(), service::parse_roster(roster, "r.csv").teams,
                                 machine_.time.timestamp(), [](const auto& /*issued*/) {});
  }
};

TEST_F(Course, TheBestVersionEarnsAGradeBetweenTheThresholds) {
  hand_in("slow", "takes 11");
  hand_in("even", "takes 10");
  hand_in("fast", "takes 2");
  hand_in("wrong", "takes 1 wrong_at 9");
  for (const char* text : {"takes 5", "takes 20", "broken"}) hand_in("worse", text);
  const Grades due{{"slow", 40}, {"even", 60}, {"fast", 100}, {"wrong", 0}, {"worse", 80}};
  EXPECT_EQ(graded(), due);
  rules("limits: {call_time: 5s}", "cases: {n: 9}, grade: {accepted: 40, speedup: {1: 60, 4: 100}}");
  EXPECT_EQ(graded(), due);
  EXPECT_EQ(service::export_sources(out(), folder() / "copies"), 5U);
  EXPECT_EQ(read_file(folder() / "copies/reduce_sum/worse/reduce_sum.cpp"), "takes 5");
}

TEST_F(Course, EachDayBegunCostsItsShareFromTheTeamsOwnDeadline) {
  assignment(
      "opens: 2200-01-02T00:00Z, deadline: 2200-01-03T00:00Z, late: {until: 2200-01-06T00:00Z, per_day: 10%}, "
      "extensions: {ILL: 2200-01-04T00:00Z}",
      "deadline: 2200-01-01T12:00Z\nextensions: {late: 2200-03-01T00:00Z}");
  EXPECT_THROW(upload("early", "takes 2"), service::Refusal);
  pass(std::chrono::hours(25));
  hand_in("early", "takes 5");
  hand_in("both", "takes 5");
  pass(std::chrono::hours(48));
  hand_in("late", "takes 2");
  hand_in("ill", "takes 2");
  hand_in("both", "takes 4");
  pass(std::chrono::hours(48));
  EXPECT_THROW(upload("late", "takes 1"), service::Refusal);
  EXPECT_EQ(graded(), (Grades{{"early", 80}, {"both", 80}, {"late", 80}, {"ill", 90}}));
  EXPECT_EQ(note_for("late"), "2 days late: 20% off");
}

TEST_F(Course, EqualCodeGetsAnEqualGradeThatNothingLaterMoves) {
  hand_in("a", "takes 5 varies 40");
  const double first = graded().at("a");
  EXPECT_LT(first, 80);
  hand_in("b", "takes 5 varies 40");
  hand_in("c", "takes 1");
  settle();
  stop();
  rejudge(open(), settings(), {.request = RejudgingRequest{}}, heard_);
  start();
  EXPECT_EQ(graded(), (Grades{{"a", first}, {"b", first}, {"c", 100}}));
  EXPECT_THAT(note_for("b"),
              ContainsRegex("at the speed-up of 1.[0-9]+ that this code had when it was first timed"));
}

TEST_F(Course, AClosedAssignmentKeepsItsGradesUntilItIsRejudgedOrItsOwnRulesChange) {
  const std::string closing = "deadline: 2200-01-02T00:00Z";
  assignment(closing);
  for (const char* team : {"a", "b"}) hand_in(team, "takes 5 varies 40");
  hand_in("c", "takes 2");
  Grades due = graded();
  pass(std::chrono::hours(25));

  stop();
  machine_.checks = "of a new release";
  start();
  ASSERT_TRUE(soon([&] { return entry("c").checks == machine_.checks; }));
  EXPECT_EQ(graded(), due);
  for (const char* top : {"limits: {call_time: 5s}", "forbid: [openblas]", "languages: [python]"}) {
    assignment(closing, top);
    EXPECT_EQ(graded(), due) << top;
  }
  EXPECT_EQ(standing("c"), "rule_violation");
  EXPECT_EQ(note_for("c"), "accepted when the assignment closed");
  stop();
  hold(0);
  EXPECT_THAT(heard_.warnings, ::testing::Contains(HasSubstr("c's reduce_sum is left out of the final")));
  hold(0, "languages: [cpp]");
  EXPECT_THAT(heard_.teams, ::testing::Contains("c"));
  start();
  EXPECT_EQ(graded(), due);

  service_->ask_for_rejudging("a", "");
  due["a"] = 0;
  EXPECT_EQ(graded(), due);
  assignment(closing + ", forbid: [openblas]", "languages: [python]");
  EXPECT_EQ(graded(), (Grades{{"a", 0}, {"b", 0}, {"c", 0}}));
}

TEST_F(Course, AnOpenAssignmentFollowsTheContestsRules) {
  assignment("deadline: 2200-01-02T00:00Z");
  hand_in("a", "takes 5");
  assignment("deadline: 2200-01-02T00:00Z", "languages: [python]");
  EXPECT_EQ(graded(), (Grades{{"a", 0}}));
  pass(std::chrono::hours(25));
  assignment("deadline: 2200-01-02T00:00Z");
  EXPECT_EQ(graded(), (Grades{{"a", 0}}));
}

TEST_F(Course, OnePersonsGradeIsAdjustedByNameOrId) {
  import("name,id,team\nAl X,s1,x\nBo Y,s2,x\nCy Z,s3,x\nCy Z,s4,x\n");
  hand_in("x", "takes 5");
  const auto to = [](int grade) { return "{reduce_sum: {grade: " + std::to_string(grade) + ", reason: ill}}"; };
  assignment("weight: 1", "adjusted: {bo y: " + to(10) + ", Cy Z: " + to(20) + ", S4: " + to(95) + "}");
  std::vector<double> found;
  for (const Document& row : rows(service::RowFor::person)) found.push_back(row.at("reduce_sum grade"));
  EXPECT_THAT(found, ElementsAre(80, 10, 80, 95));
  EXPECT_THAT(heard_.warnings, ElementsAre(HasSubstr("'cy z' under `adjusted` fits 2 people")));
  EXPECT_EQ(graded(), (Grades{{"x", 80}}));
}

TEST_F(Course, TheFinalTriesTheVersionThatEarnsTheGrade) {
  for (const char* text : {"takes 2 wrong_at 7", "takes 10"}) hand_in("fitted", text);
  for (const char* text : {"takes 2 wrong_at 7 too", "broken"}) hand_in("hidden", text);
  const std::string sound = upload("sound", "takes 5");
  settle();
  stop();
  hold(0, "operators: {reduce_sum: {cases: {n: 7}}}");
  start();
  EXPECT_EQ(graded(), (Grades{{"fitted", 0}, {"hidden", 0}, {"sound", 80}}));
  EXPECT_EQ(note_for("fitted"), "failed in the final: wrong_answer");
  const auto fitted = service::view_submissions(*service_, {"fitted"}, {}, false);
  EXPECT_EQ(fitted.at(0).failure_in_final, Verdict::wrong_answer);
  EXPECT_FALSE(fitted.at(1).failure_in_final || view(sound).failure_in_final);
}

TEST_F(Course, TheFinalAlsoTriesTheVersionsOfThoseWhoLeftAndOfTheDisqualified) {
  import("name,team\nAl,x\nBo,x\nCy,y\nDi,y\nEd,z\n");
  hand_in("x", "takes 5 wrong_at 7");
  hand_in("y", "takes 10");
  hand_in("z", "takes 2 wrong_at 7");
  import("name,team\nAl,x\nCy,y\n");
  hand_in("x", "takes 2");
  hand_in("y", "takes 2 wrong_at 7");
  assignment("disqualified: {z: suspected}");
  settle();
  const PeriodsOfMembers periods = service::periods_of_members(service_->database());
  stop();
  hold(0, "operators: {reduce_sum: {cases: {n: 7}}}", periods);
  assignment();
  start();
  EXPECT_EQ(graded(service::RowFor::person), (Grades{{"Al", 100}, {"Bo", 0}, {"Cy", 0}, {"Di", 60}, {"Ed", 0}}));
}

TEST_F(Course, TheSameFileIsNewWorkForOneWhoHasJoinedSince) {
  import("name,team\nAl,x\n");
  const std::string first = upload("x", "takes 5");
  import("name,team\nAl,x\nBo,x\n");
  const std::string second = upload("x", "takes 5");
  EXPECT_NE(second, first);
  EXPECT_EQ(upload("x", "takes 5"), second);
  EXPECT_EQ(graded(service::RowFor::person), (Grades{{"Al", 80}, {"Bo", 80}}));
}

TEST_F(Course, ALaterFinalLeavesAnAssignmentsFailuresAloneUnlessItNamesIt) {
  hand_in("fitted", "takes 2 wrong_at 7");
  settle();
  stop();
  hold(0, "operators: {reduce_sum: {cases: {n: 7}}}");
  const FolderPointer results = open();
  const FinalRequest request{{{operator_}, {"cpu"}}, 0, results->contest(), {}, settings().devices, false};
  EXPECT_THAT(complaint([&] { hold_final(*results, request, heard_); }),
              HasSubstr("the final of reduce_sum has been held"));
  start();
  EXPECT_EQ(graded(), (Grades{{"fitted", 0}}));
  stop();
  hold(0);
  start();
  EXPECT_EQ(graded(), (Grades{{"fitted", 100}}));
}

TEST_F(Course, AnIdThatASpreadsheetHasStrippedOfItsZerosIsTheSamePersons) {
  import("name,id,team\nAl X,00101,x\nBo Y,00102,y\n");
  hand_in("x", "takes 5");
  EXPECT_THAT(import("name,id,team\nAl X,101,x\nB. Y,102,y\n"), IsEmpty());
  Grades by_id;
  for (const Document& row : rows(service::RowFor::person)) by_id[row.at("id")] = row.at("reduce_sum grade");
  EXPECT_EQ(by_id, (Grades{{"00101", 80}, {"00102", 0}}));
}

TEST_F(Course, ThePublicBoardHasNothingOfAnAssignmentBeforeItOpens) {
  assignment("opens: 2200-01-02T00:00Z");
  pass(std::chrono::hours(25));
  hand_in("a", "takes 5");
  settle();
  const FolderPointer results = open();
  const auto shown_at = [&](const std::string& now) {
    const auto read = [&](const std::string& until) { return results->standing(until); };
    return to_document(public_leaderboard(out(), results->rules(), now, read, heard_)).dump();
  };
  EXPECT_THAT(shown_at("2200-01-01T12:00:00.000Z"), ::testing::Not(HasSubstr("reduce_sum")));
  EXPECT_THAT(shown_at("2200-01-04T00:00:00.000Z"), HasSubstr("reduce_sum"));
}

TEST_F(Course, AnOrganizersDecisionsAreKeptWithTheirReasons) {
  for (const char* team : {"a", "b"}) hand_in(team, "takes 5");
  assignment("disqualified: {B: copied}",
             "adjusted: {A: {reduce_sum: {grade: 95, reason: ill}}, aa: {reduce_sum: {grade: 1, reason: x}}}");
  EXPECT_EQ(graded(), (Grades{{"a", 95}, {"b", 0}}));
  EXPECT_EQ(rows().at(0).at("reduce_sum note"), "adjusted: ill");
  EXPECT_EQ(note_for("b"), "disqualified: copied");
  EXPECT_THAT(heard_.warnings,
              ::testing::Contains(HasSubstr("'aa' under `adjusted` is no team or person; did you mean 'a'?")));
  EXPECT_EQ(times().count("b"), 0U);

  assignment("disqualified: {B: copied}",
             "disqualified: {a: copied}\nadjusted: {a: {reduce_sum: {grade: 9, reason: x}}}");
  const Contest next = load_contest(catalogue_, write("next.yaml", "name: Autumn\nextends: ./contest.yaml"), "");
  EXPECT_TRUE(next.disqualified.empty() && next.grading.adjusted.empty());
  EXPECT_EQ(next.grading.scales.size(), 1U);
  // Release 0.1.0 could read a contest with no assignments, and kept it there.
  rules("disqualified: {a: copied}");
  EXPECT_EQ(load_contest(catalogue_, folder() / "next.yaml", "").disqualified.size(), 1U);
}

TEST_F(Course, WorkStaysWithThoseWhoWereInTheTeam) {
  import("ID,name,group,Quiz (7)\n1,Al,x,3\n2,Bo,x,3\n3,Cy,y,3\n4,Di,y,3\n");
  hand_in("x", "takes 5");
  hand_in("y", "takes 20");
  EXPECT_THAT(import("Name;ID;Team\nAl;1;x\nCy Wu;3;x\nBo;2;y\nEd;5;y\n"),
              ElementsAre("Bo has left x", "Cy Wu has left y", "Di has left y"));
  hand_in("y", "takes 10");
  Grades by_id;
  for (const Document& row : rows(service::RowFor::person)) {
    by_id[row.at("ID")] = row.at("reduce_sum grade");
    EXPECT_FALSE(row.contains("Quiz (7)"));
    EXPECT_EQ(row.at("team").get<std::string>().empty(), row.at("ID") == "4");
  }
  EXPECT_EQ(by_id, (Grades{{"1", 80}, {"2", 80}, {"3", 40}, {"4", 40}, {"5", 60}}));
}

TEST_F(Course, CanvasGroupsGiveAGradeBookAndAnAdjustmentStaysWithThoseWhoDidTheWork) {
  const std::string header = "name,canvas_user_id,user_id,group_name\n";
  import(header + "Al X,1,s1,x\nBo Y,2,s2,y\n");
  hand_in("x", "takes 5");
  import(header + "Al X,1,s1,x\nBo Y,2,s2,x\n");
  hand_in("x", "broken");
  assignment("weight: 1", "adjusted: {x: {reduce_sum: {grade: 95, reason: ill}}}");
  EXPECT_EQ(rows(service::RowFor::person).at(0).begin().key(), "Student");
  import("Student,ID,SIS User ID\n\"X, Al\",1,s1\n\"Y, Bo\",2,s2\n");
  EXPECT_EQ(graded(service::RowFor::person), (Grades{{"X, Al", 95}, {"Y, Bo", 0}}));
}

TEST_F(Course, WorkThatWasHandedInCannotBeDeleted) {
  const std::string id = upload("a", "takes 5");
  verdict_of(id);
  EXPECT_THROW(service_->delete_upload(view(id).submission, false), service::Refusal);
  EXPECT_EQ(graded(), (Grades{{"a", 80}}));
}

TEST_F(Course, AnAnonymousBoardNamesOnlyItsViewer) {
  assignment("disqualified: {carol: copied alice}", "board: anonymous");
  for (const char* team : {"alice", "bobby", "carol"}) hand_in(team, "takes 5");
  settle();
  const auto texts = service::PublicBoard(*service_, false).current();
  EXPECT_THAT(texts->json + texts->page, Not(ContainsRegex("alice|bobby|carol")));
  const service::BoardTexts own = service::texts_for_viewer(*texts, "Cup", "bobby");
  EXPECT_THAT(own.json, HasSubstr("bobby"));
  EXPECT_THAT(own.json + own.page, Not(ContainsRegex("alice|carol")));
}

TEST_F(Course, MistakesInAnAssignmentNameTheirLine) {
  for (const auto& [keys, due] :
       {std::pair{"late: {until: 2200-01-01T00:00Z}", "need a 'deadline'"},
        {"deadline: 2200-01-02T00:00Z, late: {until: 2200-01-01T00:00Z}", "not later than the deadline"},
        {"deadline: 2200-01-02T00:00Z, late: {until: 2200-01-03T00:00Z, per_day: 10}", "as in 10%"},
        {"grade: {speedup: {1: 60, 2: 50}}", "a lower grade"},
        {"grade: {speedup: {0: 60}}", "above 0"},
        {"languages: [rust]", "unknown language 'rust'. The choices"}})
    EXPECT_THAT(complaint([&, keys = keys] { rules("", keys); }),
                ContainsRegex(std::string("contest.yaml:4: .*") + due));
}

}  // namespace
}  // namespace opjudge::testing
