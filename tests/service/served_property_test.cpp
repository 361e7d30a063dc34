// For any sequence of uploads, tests, changes of rules and times, kills and backups, a served contest shows what a
// small model says.
#include "service/store/backup.hpp"
#include "tests/service/served_contest.hpp"
#include "tests/support/contest_model.hpp"

namespace opjudge::testing {
namespace {

class AnySequenceServed : public ServedContest {
 protected:
  void play(unsigned seed) {
    random_.seed(seed);
    model_ = {};
    place_ = std::to_string(seed);
    write_rules();
    start();
    const std::array<ModelSource, 6> sources = draw_sources(random_);
    for (step_ = 0; step_ < 40 && !HasFailure(); ++step_) {
      SCOPED_TRACE("step " + std::to_string(step_));
      model_.moments.push_back(moment());
      const int action = step_ == 0 ? 0 : draw(16);
      if (action < 8) {
        send_one(draw(3) == 0 ? "b" : "a", sources[random_() % 6], action != 7);
      } else if (action < 11) {
        model_.rules.change_one(random_);
        write_rules();
      } else if (action < 14) {
        (action == 11 ? model_.deadline : model_.freeze) = draw(2) == 0 ? never : draw(step_ + 1);
        write_rules();
      } else if (action == 14) {
        restore_a_backup();
      } else {
        kill_in_the_middle(sources[random_() % 6]);
      }
      check_grades_if_written();
      if (draw(3) == 0) check_all();
    }
    check_all();
    stop();
  }

 private:
  struct Model {
    ModelRules rules;
    std::map<std::string, Arrivals> ranked;           // by team
    std::map<std::string, ModelSource> acknowledged;  // by id, with the tests
    Strings moments;                                  // at which each step began
    int deadline = never, freeze = never;             // as steps
  };

  int draw(int bound) { return static_cast<int>(random_() % static_cast<unsigned>(bound)); }

  void write_rules() {
    const auto line = [&](const std::string& key, int step) {
      return step == never ? "" : key + ": " + model_.moments.at(static_cast<std::size_t>(step)) + "\n";
    };
    rules(model_.rules.top() + "quota: {queued: 99}\n" + line("deadline", model_.deadline) +
              line("freeze", model_.freeze),
          model_.rules.keys());
  }

  // After the deadline, only a file that is in the record already is acknowledged.
  void send_one(const std::string& team, const ModelSource& source, bool ranked) {
    try {
      const bool is_new = model_.acknowledged.emplace(upload(team, source.text(), ranked), source).second;
      EXPECT_TRUE(!is_new || model_.deadline == never);
      if (ranked && model_.deadline == never) model_.ranked[team][step_] = source;
    } catch (const service::Refusal& refusal) {
      EXPECT_NE(model_.deadline, never) << refusal.what();
    }
  }

  void kill_in_the_middle(const ModelSource& source) {
    lose_devices(draw(3));
    send_one("a", source, true);
    std::this_thread::sleep_for(std::chrono::milliseconds(draw(30)));
    stop();
    restore_devices();
    start();
  }

  void restore_a_backup() {
    service::write_backup(out(), folder() / "backup.tar.gz", heard_);
    stop();
    fs::remove_all(folder() / place_);
    place_ += "-restored";
    fs::create_directories(folder() / place_);
    ASSERT_EQ(execute({"/bin/tar", "-xf", "backup.tar.gz", "-C", place_}).status, 0);
    start();
  }

  Times expected_times(int before) const {
    Times found;
    for (const auto& [team, arrivals] : model_.ranked) {
      if (const auto stands = expected_source(arrivals, model_.rules, before)) found[team] = stands->milliseconds;
    }
    return found;
  }

  // The floor is 0.1 ms, and earns 100 points.
  bool check_grades_if_written() {
    try {
      Times due = expected_times(model_.deadline);
      for (const auto& [team, points] : grades())
        EXPECT_NEAR(points, due[team] > 0 ? 10.0 / due[team] : 0, 1e-3) << team;
      return true;
    } catch (const Unavailable&) {
      return false;
    }
  }

  void check_all() {
    settle();
    EXPECT_EQ(times(true), expected_times(model_.deadline));
    EXPECT_EQ(times(), expected_times(std::min(model_.deadline, model_.freeze)));
    EXPECT_TRUE(check_grades_if_written());
    for (const auto& [id, source] : model_.acknowledged) {
      if (!view(id).is_done()) verdict_of(id);
      const service::SubmissionView shown = view(id);
      if (!shown.is_outdated)
        EXPECT_EQ(shown.result.value().status.accepted(), model_.rules.accept(source)) << source.text();
    }
  }

  std::mt19937 random_;
  Model model_;
  int step_ = 0;
};

TEST_F(AnySequenceServed, ShowsWhatTheModelSays) {
  for_some_seeds([this](unsigned seed) { play(seed); });
}

}  // namespace
}  // namespace opjudge::testing
