// The judge's end of one runner: starting it, hearing from it, and stopping it.
#pragma once

#include <memory>

#include "harness/referee/protocol/protocol.hpp"
#include "harness/runner/supervise/answer.hpp"
#include "harness/runner/supervise/usage_watch.hpp"
#include "harness/sandbox/process/capture.hpp"
#include "harness/sandbox/process/process_group.hpp"
#include "harness/sandbox/process/work_folder.hpp"
#include "harness/sandbox/supervisor.hpp"

namespace opjudge {

struct RunnerDevice {
  fs::path programs;     // the back end's folder
  std::string identity;  // empty for a runner that only loads the submission
  // The runner runs only under this, which is `stoppable` while it is awaited, unless it is `exclusive`.
  DeviceLock& lock;
  // Then `exclusive` is given up too, once the runner is found compiling or a call is overdue.
  bool is_shared = false;
};

class RunnerProcess {
 public:
  RunnerProcess(const Launch& launch, const Limits& limits, RunnerDevice device, const std::string& variant);

  void grant(const Grant& grant, const Descriptor& memory) const;

  bool is_starting() const;
  // Returns with the runner confined, frozen and yet to load anything. A failure up to then is the judge's.
  void await_start(DeviceMemory device_memory = {});

  // It reads the order when it wakes. See RunnerTraits for the description.
  void post(const Order& order, const std::string& description = "");
  void wake() const;
  // A runner's compiling does not count against `limit`, but against the limit on that.
  Answer await(Report::Kind due, std::uint64_t ticket, Seconds limit);
  void excuse_compiling(Seconds time) { time_compiling_ -= time; }
  // After an answer that is accepted, stops every thread and waits for that. Any failure replaces the answer, and
  // ends the runner.
  Answer freeze(const Answer& answer);
  // Ends it, and returns what it printed.
  std::string finish();

  pid_t id() const { return process_->id(); }
  const fs::path& scratch_folder() const { return scratch_.path(); }
  Usage usage() const;
  std::int64_t threads() const { return watch_.value().threads(); }

 private:
  // Empty for a report that only says whether the runner is compiling.
  std::optional<Answer> read_report(Report::Kind due, std::uint64_t ticket);
  bool is_in_turn(const Report& report, Report::Kind due, std::uint64_t ticket) const;
  ProcessState state() const;
  Answer stopped(const Answer& answer);
  Answer gone();
  Answer with_refusals(Answer answer) const;

  void give_way();
  void end();

  RunnerDevice device_;
  RunnerTraits traits_;
  bool is_under_tool_;
  bool is_our_child_;
  Limits limits_;
  std::pair<Descriptor, Descriptor> socket_;
  std::pair<Descriptor, Descriptor> pipe_;
  OutputLog log_;
  WorkFolder scratch_;
  std::unique_ptr<Process> process_;
  Strings layers_;
  Supervisor supervisor_;
  std::optional<UsageWatch> watch_;
  bool compiling_ = false;
  Seconds time_compiling_{};
  Seconds longest_call_{};
  std::size_t calls_ = 0;
};

}  // namespace opjudge
