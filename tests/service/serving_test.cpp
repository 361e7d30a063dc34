// What a served contest shows as uploads arrive, rules change and devices fail.
#include <sys/inotify.h>

#include "tests/service/served_contest.hpp"

namespace opjudge::testing {
namespace {

using ::testing::Pair;
using Serving = ServedContest;

TEST_F(Serving, JudgesOnEveryModelAndGivesUpOnTheThirdFailure) {
  machine_.models = {"Chip", "Chip", "Other chip"};
  rules("quota: {per_day: 1}");
  start();
  EXPECT_EQ(verdict_of(upload("a", "takes 5")), "accepted");
  EXPECT_EQ(verdict_of(upload("b", "takes 6 unjudgeable")), "judge_error");
  EXPECT_TRUE(soon([&] { return service_->driver().queue().counts().given_up == 2; }));
  EXPECT_THROW(grades(), Unavailable);
  EXPECT_EQ(verdict_of(upload("b", "takes 9")), "accepted") << "the judge's failure uses up no quota";
  settle();
  stop();
  const Strings texts = machine_.take_texts();
  EXPECT_EQ(std::ranges::count(texts, "takes 5"), 2);
  EXPECT_EQ(std::ranges::count(texts, "takes 6 unjudgeable"), 2 * 2 * most_tries)
      << "each try has a second referee";
  EXPECT_EQ(std::ranges::count(texts, FakeMachine::default_text), 2);
}

TEST_F(Serving, WaitsForALostDeviceAlsoAcrossARestart) {
  const auto is_missed = [this] {
    const std::vector<DeviceReport> devices = service_->driver().devices();
    return !devices.empty() && !devices[0].obstacle.empty();
  };
  lose_devices(1);
  start();
  const std::string id = upload("a", "takes 5");
  ASSERT_TRUE(soon(is_missed));
  start();
  ASSERT_TRUE(soon(is_missed));
  EXPECT_FALSE(view(id).is_done());
  restore_devices();
  EXPECT_EQ(verdict_of(id), "accepted");
  EXPECT_EQ(open()->record().history("a", operator_).judgings.size(), 1);
}

TEST_F(Serving, TheBestStandsThroughARaisedLimitAndABrokenFile) {
  rules("keep: best\nlimits: {memory: 500Mi}");
  start();
  verdict_of(upload("a", "takes 20"));
  rules("keep: best\nlimits: {memory: 900Mi}");
  EXPECT_EQ(verdict_of(upload("a", "broken")), "compile_error");
  EXPECT_THAT(times(), ElementsAre(Pair("a", 20)));
  settle();
  EXPECT_THAT(times(), ElementsAre(Pair("a", 20)));
  EXPECT_GT(grades().at("a"), 0);
}

TEST_F(Serving, ADeletedUploadStaysInTheRecordAndOnTheFrozenBoard) {
  start();
  verdict_of(upload("a", "takes 20"));
  const std::string id = upload("a", "takes 30");
  verdict_of(id);
  rules("freeze: " + moment());
  service_->delete_upload(view(id).submission, false);
  EXPECT_EQ(standing("a"), "takes 20");
  start();
  settle();
  EXPECT_THAT(times(true), ElementsAre(Pair("a", 20)));
  EXPECT_THAT(times(), ElementsAre(Pair("a", 30)));
  EXPECT_FALSE(view(id).counts);
  EXPECT_EQ(view(id).result.value().status.verdict, Verdict::accepted);

  const std::string again = upload("a", "takes 30");
  EXPECT_NE(again, id);
  verdict_of(again);
  rules("deadline: " + moment());
  EXPECT_THROW(service_->delete_upload(view(again).submission, false), service::Refusal);
  EXPECT_THAT(times(), ElementsAre(Pair("a", 30)));
}

TEST_F(Serving, NoGradeIsWrittenWhileNoDeviceHasEverWorked) {
  lose_devices();
  start();
  EXPECT_EQ(verdict_of(upload("a", "takes 20")), "skipped");
  EXPECT_THROW(grades(), Unavailable);
  stop();
  restore_devices();
  start();
  EXPECT_TRUE(soon([&] { return times().contains("a"); }));
}

TEST_F(Serving, QueuedUploadsAreInTheRecordWhenItHasStopped) {
  start();
  verdict_of(upload("b", "takes 90"));
  lose_devices();
  const std::string id = upload("a", "takes 20");
  stop();
  EXPECT_EQ(open()->record().history("a", operator_).submissions.at(0).id(), id);
  EXPECT_THROW(grades(), Unavailable);
  EXPECT_THROW(hold(1), Unavailable);
  restore_devices();
  EXPECT_THAT(rejudge(open(), settings(), {}, heard_).summary.verdicts,
              ElementsAre(Verdict::accepted, Verdict::accepted));
  EXPECT_GT(grades().at("a"), 0);
}

TEST_F(Serving, UploadsWaitForAnOperatorThatHasLeftTheContest) {
  start();
  verdict_of(upload("b", "takes 90"));
  lose_devices();
  const std::string id = upload("a", "takes 20");
  write("contest.yaml", "name: Cup\noperators: {dot: {cases: {n: 9}}}");
  stop();  // or it might judge the upload in the moment before it has read the new file
  restore_devices();
  start();
  EXPECT_TRUE(soon([&] { return contains(view(id).waits_because, "lacks its operator"); }));
  EXPECT_FALSE(view(id).is_done());
  rules();
  EXPECT_EQ(verdict_of(id), "accepted");
}

TEST_F(Serving, NewCasesAreJudgedUnaskedAndNothingWrongIsShownMeanwhile) {
  start();
  const std::string id = upload("a", "takes 20 wrong_at 8");
  upload("b", "takes 40");
  settle();
  lose_devices();
  rules("", "cases: {n: 8}");
  EXPECT_THROW(grades(), Unavailable);
  EXPECT_EQ(board().at("waiting").size(), 3) << "with the reference";
  EXPECT_FALSE(view(id).is_done());
  EXPECT_THAT(view(id).waits_because, HasSubstr("rules"));
  restore_devices();
  EXPECT_EQ(verdict_of(upload("a", "takes 20 wrong_at 8")), "wrong_answer");
  settle();
  EXPECT_THAT(times(), ElementsAre(Pair("b", 40)));
  EXPECT_FALSE(board().contains("waiting"));
  EXPECT_THAT(grades(), ElementsAre(Pair("a", 0), Pair("b", ::testing::Gt(0))));
}

TEST_F(Serving, ATestThatIsSentAgainGetsTodaysVerdict) {
  start();
  EXPECT_EQ(verdict_of(upload("a", "takes 20 wrong_at 8", false)), "accepted");
  rules("", "cases: {n: 8}");
  EXPECT_EQ(verdict_of(upload("a", "takes 20 wrong_at 8", false)), "wrong_answer");
  EXPECT_THAT(times(), IsEmpty());
}

TEST_F(Serving, WhatCameAfterADeadlineThatWasMovedDoesNotCount) {
  start();
  upload("a", "takes 40");
  const std::string earlier = moment();
  const std::string late = upload("a", "takes 20");
  upload("b", "takes 10");
  settle();
  rules("deadline: " + earlier);
  settle();
  EXPECT_THAT(times(), ElementsAre(Pair("a", 40)));
  EXPECT_FALSE(view(late).counts);
  EXPECT_EQ(grades().at("b"), 0);
  rules();
  settle();
  EXPECT_THAT(times(), ElementsAre(Pair("a", 20), Pair("b", 10)));
}

TEST_F(Serving, GradesWarnOfAnExtensionThatHasNoEffect) {
  rules("deadline: 2300-01-01T00:00Z\nextensions: {Bob Rey: 2301-01-01T00:00Z, ANN: 2299-01-08T00:00Z}");
  start();
  upload("Ann", "takes 90");
  upload("Bob Ray", "takes 20");
  settle();
  grades();
  EXPECT_THAT(heard_.warnings,
              ElementsAre(HasSubstr("'bob rey' under `extensions` is no team; did you mean 'Bob Ray'?"),
                          HasSubstr("the extension of 'ann' changes nothing")));
}

TEST_F(Serving, TheFrozenBoardIsThatOfTheFreezeAfterNewCasesToo) {
  start();
  upload("a", "takes 40");
  const std::string freeze = "freeze: " + moment();
  rules(freeze);
  upload("a", "takes 20");
  upload("b", "takes 10");
  settle();
  rules(freeze, "cases: {n: 8}");
  EXPECT_THAT(board().dump(), Not(HasSubstr("\"b\"")));
  settle();
  EXPECT_THAT(times(), ElementsAre(Pair("a", 40)));
  EXPECT_THAT(times(true), ElementsAre(Pair("a", 20), Pair("b", 10)));
}

TEST_F(Serving, AClockThatWasAheadForOneUploadDoesNoLastingHarm) {
  rules("quota: {per_day: 1}");
  start();
  const Moment ahead = machine_.time.time_of_day() + std::chrono::days(30);
  service_->take({"a"}, {{{"reduce_sum.cpp", "takes 40"}}}, ahead);
  start();
  EXPECT_EQ(verdict_of(upload("a", "takes 20")), "accepted");
  settle();
  EXPECT_THAT(times(), ElementsAre(Pair("a", 20)));
}

TEST_F(Serving, KeepsNoEarlierVersionOfTheContest) {
  start();
  verdict_of(upload("a", "takes 20"));
  std::vector<std::weak_ptr<const ContestFolder>> versions;
  for (int n = 10; n < 20; ++n) {
    versions.push_back(service_->folder());
    rules("", "cases: {n: " + std::to_string(n) + "}");
    settle();
  }
  EXPECT_TRUE(soon([&] { return std::ranges::all_of(versions, &std::weak_ptr<const ContestFolder>::expired); }));
}

TEST_F(Serving, AnUploadAndItsVerdictReadNothingOfOtherTeams) {
  start();
  upload("a", "takes 20");
  upload("b", "takes 900");
  settle();
  const auto report_has = [&](const char* team) {
    return contains(read_if_present(out() / "leaderboard.csv"), team);
  };
  verdict_of(upload("first", "takes 60"));
  ASSERT_TRUE(soon([&] { return report_has("first"); }));
  const Descriptor watch(inotify_init1(IN_NONBLOCK | IN_CLOEXEC));
  for (const char* part : {"submitted/b/reduce_sum", "history/Chip/b/reduce_sum"})
    ASSERT_GE(inotify_add_watch(watch.get(), (out() / part).c_str(), IN_OPEN), 0);
  verdict_of(upload("second", "takes 200"));
  ASSERT_TRUE(soon([&] { return report_has("second"); }));
  EXPECT_EQ(times().size(), 4);
  std::array<char, 4096> events{};
  EXPECT_EQ(read(watch.get(), events.data(), events.size()), -1);
}

TEST_F(Serving, ATreeThatIsUnchangedOrPrunedLeavesUploadsAlone) {
  send("a", {"takes 40"});
  start();
  upload("a", "takes 20");
  upload("b", "takes 30");
  settle();
  stop();
  EXPECT_THAT(score({.prune = true}), IsEmpty());
  EXPECT_EQ(standing("a"), "takes 20");
  EXPECT_EQ(standing("b"), "takes 30");
}

TEST_F(Serving, AFileThatATreeHasDisplacedCanBeSentAgain) {
  start();
  verdict_of(upload("a", "takes 20"));
  stop();
  send("a", {"takes 40"});
  start();
  verdict_of(upload("a", "takes 20"));
  EXPECT_THAT(times(), ElementsAre(Pair("a", 20)));
}

}  // namespace
}  // namespace opjudge::testing
