// A contest that is served on fake devices inside the test's process, with no HTTP.
#pragma once

#include <nlohmann/json.hpp>

#include "service/contest/public_board.hpp"
#include "service/contest/submission_view.hpp"
#include "service/store/grades.hpp"
#include "tests/support/contest.hpp"
#include "tests/support/fake_contest.hpp"

namespace opjudge::testing {

class ServedContest : public FakeContest {
 protected:
  using Times = std::map<std::string, int>;  // in milliseconds, by team

  ServedContest() {
    machine_.while_sweeping = [this](const FakeMachine::Sweep& /*sweep*/) {
      if (sweeps_left_ <= 0) throw lost_device();
      --sweeps_left_;
    };
  }
  void TearDown() override { stop(); }

  void start() {
    stop();
    ServiceSettings chosen{flags(), settings(), &machine_.time};
    chosen.driver.devices.open = [this](const Backend& backend, int number) {
      if (sweeps_left_ <= 0) throw lost_device();
      return machine_.open(backend, number);
    };
    service_.emplace(out(), chosen, log_);
  }
  void stop() { service_.reset(); }
  // The devices are lost after so many more sweeps.
  void lose_devices(int after = 0) { sweeps_left_ = after; }
  void restore_devices() { sweeps_left_ = std::numeric_limits<int>::max(); }

  // Returns its id.
  std::string upload(const std::string& team, const std::string& text, bool ranked = true) {
    if (!service::team_named(service_->database(), team)) service::add_team(service_->database(), {team});
    return service_->take({team}, {{{"reduce_sum.cpp", text}}, "", ranked}, machine_.time.time_of_day())
        .submission.id();
  }

  service::SubmissionView view(const std::string& id) {
    return service::view_submissions(*service_, {.is_organizer = true}, {.id = id}, false).at(0);
  }
  std::string verdict_of(const std::string& id) {
    EXPECT_TRUE(soon([&] { return view(id).is_done(); }));
    return name_of(view(id).result.value().status.verdict);
  }

  // Until the record has nothing due, for the frozen board either.
  void settle() {
    const auto is_settled = [&] {
      const FolderPointer now = service_->folder();
      const DueQueue::Counts counts = service_->driver().queue().counts();
      return counts.waiting + counts.running == 0 && now->standing().waiting.empty() &&
             now->standing(now->rules().times.freeze).waiting.empty();
    };
    for (int look = 0; !is_settled(); ++look) {
      ASSERT_LT(look, 30'000) << board(true).dump();
      std::this_thread::sleep_for(std::chrono::milliseconds(2));
    }
  }

  nlohmann::json board(bool for_organizer = false) {
    return nlohmann::json::parse(service::PublicBoard(*service_, for_organizer).current()->json);
  }
  // Of the teams that the board ranks under today's rules.
  Times times(bool for_organizer = false) {
    Times found;
    const nlohmann::json whole = board(for_organizer);
    for (const nlohmann::json& one : whole.at("boards")) {
      for (const nlohmann::json& row : one.at("ranking")) {
        if (!one.contains("outdated") && row.at("team") != "reference")
          found[row.at("team")] = row.at("times_us").at(0).get<int>() / 1000;
      }
    }
    return found;
  }

  // Each team's points. Throws Unavailable as `export` does.
  std::map<std::string, double> grades() {
    std::map<std::string, double> points;
    for (const Document& row : service::read_grades(out(), heard_, settings().devices))
      points[row.at("team")] = row.at("points");
    return points;
  }

  // A moment for the contest file, which lies between all that has arrived and all that will.
  std::string moment() const {
    machine_.time.sleep(Seconds{2});
    const std::string now = machine_.time.timestamp().substr(0, 19) + "Z";
    machine_.time.sleep(Seconds{2});
    return now;
  }

  std::optional<service::Service> service_;

 private:
  using ServiceSettings = service::ServiceSettings;

  struct QuietLog final : service::Log {
    void note(const std::string& /*text*/) override {}
  };

  static UnusableBackend lost_device() { return {backend_named("cpu"), "it has fallen off the bus"}; }

  QuietLog log_;
  std::atomic<int> sweeps_left_ = std::numeric_limits<int>::max();
};

}  // namespace opjudge::testing
