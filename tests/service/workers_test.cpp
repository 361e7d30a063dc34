// The service's judging, on fake devices that can be lost.
#include "harness/contest/contest_file.hpp"
#include "service/judging/dispatcher.hpp"
#include "tests/support/contest.hpp"
#include "tests/support/fake_device.hpp"

namespace opjudge::testing {
namespace {

class Workers : public InFolder {
 protected:
  void start() {
    dispatcher_.reset(), workers_.reset();
    const fs::path file = write("contest.yaml", "backends: cpu\noperators: {reduce_sum: {cases: {n: 9}}}");
    state_.emplace(folder() / "out", service::ContestSource{
                                         [file](Catalogue& catalogue) { return load_contest(catalogue, file, ""); },
                                         [](const Contest& contest) { return contest.stored_rules(); }});
    workers_ = service::local_workers(*state_, {.open_device = [this](const Backend& backend, int number) {
      if (is_lost_) throw UnusableBackend(backend, "it has fallen off the bus");
      return machine_.open(backend, number);
    }});
    dispatcher_.emplace(*state_, *workers_);
  }

  void send(const std::string& team, const std::string& text) {
    const Sources sources = gather_sources({write(fs::path(team) / "reduce_sum.cpp", text)}, mebibytes(1));
    service::StoredSubmission stored{
        .record = {team, "reduce_sum", system_time().timestamp(), {"cpu"}, sources.facts()}};
    service::store_submission(state_->database, stored, {{"reduce_sum.cpp", text}});
    state_->enqueue(stored);
  }

  // Once all are done: each team's verdict, and how many judgings it has in the record.
  Strings outcomes() {
    EXPECT_TRUE(soon([this] { return state_->queue.all().empty(); }));
    Strings found;
    for (const service::StoredSubmission& one : service::find_submissions(state_->database, {}))
      found.push_back(
          one.record.team + " " + name_of(one.result.value().ruling.verdict) + " " +
          std::to_string(RecordReader(folder() / "out").history(one.record.team, "reduce_sum").judgings.size()));
    return found;
  }

  FakeMachine machine_;
  std::atomic<bool> is_lost_ = false;
  std::optional<service::ServiceState> state_;
  std::unique_ptr<service::Workers> workers_;
  std::optional<service::Dispatcher> dispatcher_;
};

TEST_F(Workers, JudgeOnEveryModelAndGiveUpOnTheThirdFailure) {
  machine_.models = {"Chip", "Chip", "Other chip"};
  start();
  send("a", "takes 5");
  send("b", "takes 5 unjudgeable");
  EXPECT_THAT(outcomes(), ElementsAre("a accepted 2", "b judge_error 2"));
  EXPECT_THAT(service::counted_arrivals(state_->database, "b", ""), IsEmpty());
  EXPECT_EQ(std::ranges::count(machine_.take_texts(), FakeMachine::default_text), 2);
}

TEST_F(Workers, WaitForALostDeviceAlsoAcrossARestart) {
  machine_.while_sweeping = [this, once = true](const FakeMachine::Sweep& sweep) mutable {
    if (sweep.text != "takes 5" || !std::exchange(once, false)) return;
    is_lost_ = true;
    throw UnusableBackend(backend_named("cpu"), "it has fallen off the bus");
  };
  const auto is_missed = [this] {
    return !workers_->devices().empty() && !workers_->devices()[0].obstacle.empty();
  };
  start();
  send("a", "takes 5");
  ASSERT_TRUE(soon(is_missed));
  start();
  ASSERT_TRUE(soon(is_missed));
  EXPECT_FALSE(state_->queue.all().at(0).running);
  is_lost_ = false;
  EXPECT_THAT(outcomes(), ElementsAre("a accepted 1"));
}

}  // namespace
}  // namespace opjudge::testing
