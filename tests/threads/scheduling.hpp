// Fake devices, a contest and a field of teams, for the tests that run under ThreadSanitizer.
#pragma once

#include "harness/contest/contest_file.hpp"
#include "harness/queue/scheduler/scheduler.hpp"
#include "tests/support/fake_device.hpp"
#include "tests/support/support.hpp"

namespace opjudge::testing {

using ::testing::SizeIs;
using Sweep = FakeMachine::Sweep;

class Results : public Workload {
 public:
  void finish(const Assignment& /*assignment*/, const JudgeResult& result) override {
    const std::scoped_lock lock(mutex_);
    teams.push_back(result.entry.team);
  }
  void note_drift(const Measured& measured) override {
    const std::scoped_lock lock(mutex_);
    doubted.push_back(measured.entry.team);
  }

  Strings teams, doubted;

 private:
  std::mutex mutex_;
};

class Scheduling : public InFolder {
 protected:
  void use(const char* backend, const Strings& models) {
    backend_ = &backend_named(backend);
    machine_.models = models;
    for (int number = 0; std::cmp_less(number, models.size()); ++number) {
      owned_.push_back(machine_.open(*backend_, number));
      devices_.push_back(owned_.back().get());
    }
  }

  static Sources sources_of(const std::string& text) { return {"reduce_sum.cpp", "0", text, {}, "reduce_sum.cpp"}; }

  // Teams named 0, 1 and so on, and then the reference.
  std::vector<Assignment> field(int teams, const std::string& model = "Chip") const {
    const Rules rules{&contest_, contest_.find("reduce_sum")};
    std::vector<Assignment> all;
    for (int team = 0; team < teams; ++team) {
      const std::string name = std::to_string(team);
      all.push_back({Submission::of(name, rules.op(), sources_of("takes 20 for " + name)), rules, model});
    }
    all.push_back({reference_submission(rules.op(), *devices_[0]), rules, model});
    return all;
  }

  Catalogue catalogue_;
  Contest contest_ =
      load_contest(catalogue_, write("contest.yaml", "keep: best\noperators: {reduce_sum: {cases: {n: 9}}}"), "");
  FakeMachine machine_;
  const Backend* backend_ = nullptr;
  std::vector<std::unique_ptr<Device>> owned_;
  std::vector<Device*> devices_;
  Results results_;
  Listener heard_;
};

}  // namespace opjudge::testing
