// Devices and a clock that run nothing, for testing all that lies above harness/judge.
//
// A submission's text says how it behaves. It compiles only if it begins with "takes ", and may hold:
//   takes 20     its time, in milliseconds       needs 100    MiB of memory
//   wrong_at 9   the n at which it is wrong      thrust       it uses that library
//   warns        it gets a warning               unjudgeable  the judge fails on it
//   varies 5     by up to so many percent more in each run, beyond the machine's `noise`
//   fragile      it is wrong when it is measured again
//   crowded      it fails while it shares its device
//   large        the referee finds no room for it while it shares its device
//   compiles in its runner, as a Python entry does
#pragma once

#include <atomic>
#include <mutex>
#include <random>
#include <set>

#include "harness/judge/device.hpp"
#include "harness/judge/observer.hpp"

namespace opjudge::testing {

// Every look at the time of day takes a millisecond, so that no two events have one time.
class FakeTime final : public TimeSource {
 public:
  Moment time_of_day() const override { return start_ + std::chrono::milliseconds(++milliseconds_); }
  Clock::time_point now() const override { return Clock::time_point(std::chrono::milliseconds(milliseconds_)); }
  void sleep(Seconds duration) const override {
    milliseconds_ += std::chrono::duration_cast<std::chrono::milliseconds>(duration).count();
  }

 private:
  // Far ahead, since what takes its time from the system must come before.
  const Moment start_{std::chrono::sys_days(std::chrono::year(2200) / 1 / 1)};
  mutable std::atomic<std::int64_t> milliseconds_ = 0;
};

// What the devices of one machine share. Set its members before they work, and read them afterwards.
class FakeMachine {
 public:
  struct Sweep {
    std::string text, variant, seed;
    int device = 0;
    bool checked = true;    // false for a look for drift
    bool repeated = false;  // in a round of close entries or of a challenge
    bool shares_device = false;
  };

  static constexpr const char* default_text = "takes 10 as the default";

  FakeTime time;
  Strings models{"Chip"};  // by number
  std::set<int> unusable;
  bool has_lanes = false;
  std::string checks = "1";
  std::atomic<double> slowdown = 1;
  std::atomic<double> floor_us = 100;
  Strings doubts;              // of every sweep
  std::set<int> slow_devices;  // these take twice as long
  double noise = 0;            // the standard deviation between runs, relative
  std::atomic<int> repeated_sweeps = 0;
  std::function<void(const std::string& text)> while_building;
  std::function<void(const Sweep& sweep)> while_sweeping;

  std::unique_ptr<Device> open(const Backend& backend, int number);
  DeviceOpener opener() {
    return [this](const Backend& backend, int number) { return open(backend, number); };
  }

  void note(const Sweep& sweep) {
    if (while_sweeping) while_sweeping(sweep);
    const std::scoped_lock lock(mutex_);
    repeated_sweeps += sweep.repeated ? 1 : 0;
    if (sweep.checked && !sweep.repeated) sweeps_.push_back(sweep);
  }
  double draw_factor(double most_delay) {
    const std::scoped_lock lock(mutex_);
    return 1 + noise * std::normal_distribution()(random_) + most_delay * std::uniform_real_distribution()(random_);
  }
  // Those since the last call of either, in order.
  std::vector<Sweep> take_sweeps() { return std::exchange(sweeps_, {}); }
  Strings take_texts() {
    Strings texts;
    for (const Sweep& sweep : take_sweeps()) texts.push_back(sweep.text);
    return texts;
  }

 private:
  std::mutex mutex_;
  std::vector<Sweep> sweeps_;
  std::mt19937 random_{1};
};

class FakeDevice final : public Device {
 public:
  FakeDevice(FakeMachine& machine, const Backend& backend, int number)
      : machine_(machine), backend_(backend), number_(number) {
    for (const std::string& model : machine.models) all_.push_back({model, "card " + std::to_string(all_.size())});
    if (std::cmp_greater_equal(number, all_.size())) throw UnusableBackend(backend, "there is no such device");
  }

  const Backend& backend() const override { return backend_; }
  const DeviceFacts& facts() const override { return all_[static_cast<std::size_t>(number_)]; }
  const std::vector<DeviceFacts>& all_devices() const override { return all_; }
  const std::string& timing() const override { return timing_; }
  const TimeSource& time() const override { return machine_.time; }

  CompilerFacts compiler(const Language& /*language*/) const override { return {.identity = "fake"}; }
  Sources reference_source(const Operator& op) const override {
    return {op.name + ".cpp", "0", FakeMachine::default_text, {}, op.name + ".cpp"};
  }
  std::string checks_digest(const Operator& /*op*/) const override { return machine_.checks; }
  OperatorParts parts_of(const Operator& /*op*/) const override { return {"", Launch{FakeMachine::default_text}}; }

  Program build(const Language& /*language*/, const Sources& sources, const BuildRequest& request) const override {
    if (machine_.while_building) machine_.while_building(sources.text);
    const bool forbidden = contains(sources.text, "thrust") && contains(request.forbidden, "thrust");
    const Verdict verdict = !sources.text.starts_with("takes ") ? Verdict::compile_error
                            : forbidden                         ? Verdict::rule_violation
                                                                : Verdict::accepted;
    Launch launch{sources.text};
    launch.traits.compiles = contains(sources.text, "compiles in its runner");
    return Program::alike(request.variants, {{verdict}, launch});
  }

  std::unique_ptr<Device> another() const override {
    return machine_.has_lanes ? machine_.open(backend_, number_) : nullptr;
  }
  void require_sharing() override {
    if (machine_.unusable.contains(number_)) throw Unavailable("it is in use");
  }
  std::vector<Diagnostic> sources_of_noise() override { return {}; }

  Outcome sweep(const Job& job, const ProgressListener& listener) override {
    const std::string& text = job.launch.object;
    machine_.note(
        {text, job.variant, job.seed, number_, !job.datasets.empty(), is_repeated(job), job.shares_device});
    if (job.shares_device && contains(text, "crowded"))
      return {.result = {.status = {Verdict::memory_limit}}, .was_crowded = true};
    if (job.shares_device && contains(text, "misled"))
      return {.result = {.status = {Verdict::wrong_answer}}, .was_crowded = true};
    if (job.shares_device && contains(text, "large"))
      return {.result = {.status = {Verdict::skipped}}, .was_crowded = true};
    listener({0.5, "half"});
    machine_.time.sleep(Seconds{1});
    VariantResult result{job.variant, {verdict_on(job)}};
    result.doubts = machine_.doubts;
    if (contains(text, "warns")) result.warnings = {"a warning"};
    const double slowdown = machine_.slowdown * (machine_.slow_devices.contains(number_) ? 2 : 1);
    const double time_us = 1000 * slowdown * static_cast<double>(number_after("takes ", text)) *
                           machine_.draw_factor(static_cast<double>(number_after("varies ", text)) / 100);
    for (const Case& subject : result.status.accepted() ? job.ranked : std::vector<Case>{})
      result.cases.push_back(
          {.subject = subject, .time_us = time_us, .floor_us = machine_.floor_us, .throughput = 1 / time_us});
    return {result};
  }
  AlternationResult alternate(const Alternation& /*pair*/, const ProgressListener& /*listener*/) override {
    throw Unavailable("a fake device does not alternate");
  }

 private:
  static std::int64_t number_after(std::string_view word, const std::string& text) {
    const std::size_t place = text.find(word);
    return place == std::string::npos ? 0 : std::stoll(text.substr(place + word.size()));
  }

  static bool is_repeated(const Job& job) { return !job.datasets.empty() && job.unranked.empty(); }

  static Verdict verdict_on(const Job& job) {
    const std::string& text = job.launch.object;
    if (contains(text, "unjudgeable")) return Verdict::judge_error;
    if (contains(text, "fragile") && is_repeated(job)) return Verdict::wrong_answer;
    if (mebibytes(static_cast<std::uint64_t>(number_after("needs ", text))) > job.limits.memory)
      return Verdict::memory_limit;
    const auto is_wrong = [&](const Case& one) { return one.at("n").value == number_after("wrong_at ", text); };
    return std::ranges::any_of(job.ranked, is_wrong) ? Verdict::wrong_answer : Verdict::accepted;
  }

  FakeMachine& machine_;
  const Backend& backend_;
  int number_;
  std::vector<DeviceFacts> all_;
  std::string timing_ = "fake";
};

inline std::unique_ptr<Device> FakeMachine::open(const Backend& backend, int number) {
  return std::make_unique<FakeDevice>(*this, backend, number);
}

// Keeps what it is told.
struct Listener final : Observer {
  void finished(const Judging& judging) override { teams.push_back(judging.entry.team); }
  void warn(const std::string& text) override { warnings.push_back(text); }

  Strings teams, warnings;
};

}  // namespace opjudge::testing
