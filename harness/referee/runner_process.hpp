// The referee's end of one runner: starting it, hearing from it, and stopping it.
#pragma once

#include "harness/confine/supervisor.hpp"
#include "harness/process/capture.hpp"
#include "harness/process/work_folder.hpp"
#include "harness/referee/caller.hpp"
#include "harness/referee/usage_watch.hpp"

namespace opjudge {

class RunnerProcess {
 public:
  RunnerProcess(const Job& job, const DeviceFacts& facts, const Workspace& workspace, const SharedWord& flag,
                std::size_t spare_bytes);

  bool is_starting() const;
  // Returns with the runner confined, frozen and yet to load anything. A failure up to then is the judge's.
  void await_start();

  // It reads the order when it wakes.
  void post(const Order& order);
  void wake() const;
  Answer await(Report::Kind due, std::uint64_t ticket, Seconds limit);
  // After an answer that is accepted, stops every thread and waits for that. Any failure replaces the answer.
  Answer freeze(const Answer& answer);
  // Ends it, and returns what it printed.
  std::string finish();

  Usage usage() const;
  std::int64_t threads() const { return watch_.value().threads(); }

 private:
  Answer read_report(Report::Kind due, std::uint64_t ticket);
  Answer stopped(const Answer& answer);
  Answer gone();
  Answer with_refusals(Answer answer) const;

  Limits limits_;
  std::size_t spare_bytes_;
  std::pair<Descriptor, Descriptor> socket_;
  std::pair<Descriptor, Descriptor> pipe_;
  OutputLog log_;
  WorkFolder scratch_;
  Child process_;
  Strings layers_;
  Supervisor supervisor_;
  std::optional<UsageWatch> watch_;
};

}  // namespace opjudge
