// The referee's way to a submission: through a frozen runner, or with --direct in its own process.
#pragma once

#include <unistd.h>

#include <memory>
#include <string>

#include "harness/referee/device_context.hpp"
#include "harness/referee/loaded_task.hpp"
#include "harness/referee/protocol/protocol.hpp"
#include "harness/runner/supervise/runner_process.hpp"
#include "harness/tasks/checks/workspace.hpp"

namespace opjudge {

inline constexpr const char* device_is_shared =
    "another process is using the device; run's flag --direct works beside it";

struct Control {
  Microseconds delay{};    // of the second clock: the third quartile
  bool disturbed = false;  // in most of the calls
};

class Caller {
 public:
  virtual ~Caller() = default;

  // No two callers of a process have the same.
  std::size_t number() const { return number_; }

  // Whether load() would still have to wait for a runner, which takes long to open a GPU.
  virtual bool is_starting() const { return false; }
  virtual Answer load() = 0;
  // Before the inputs of a call that will count are filled.
  virtual void expect_call() {}
  // Otherwise it is fenced, if it is clocked at all.
  virtual void clock_next_call(device::Clocking /*clocking*/) {}
  virtual Answer call(const Call& call, bool ranked_size, Seconds limit) = 0;
  // So much of what the submission has compiled does not count against its limit.
  virtual void excuse_compiling(Seconds /*time*/) {}
  // After a call that was traced, timeline() has what the device did in it.
  virtual void observe_next_call(Observation /*observation*/) {}
  virtual std::vector<Activity> timeline() const { return {}; }
  // Copies the code that the submission has compiled for itself.
  virtual void copy_built_files(const fs::path& /*folder*/) const {}
  // Makes trusted calls of that length in another runner.
  virtual Control control(Microseconds /*length*/) { return {}; }
  // What a fenced call takes longer than a bare one; 0 where no call is bare.
  virtual Microseconds cost_of_fence() const { return {}; }
  // Ends the submission, and returns what it printed.
  virtual std::string finish() = 0;
  virtual Usage usage() const { return {}; }
  virtual std::int64_t threads() const { return 0; }
  virtual pid_t process() const { return getpid(); }  // in which the submission runs

 private:
  static inline std::size_t made_ = 0;
  std::size_t number_ = ++made_;
};

// It opens the device, and then waits for its buffers.
std::unique_ptr<RunnerProcess> start_runner_for(const Job& job, const DeviceContext& context);

std::unique_ptr<Caller> make_frozen_runner(const Job& job, DeviceContext& context, const LoadedTask& task,
                                           const Workspace& workspace, std::size_t spare_bytes,
                                           std::unique_ptr<RunnerProcess> runner);
std::unique_ptr<Caller> make_direct_caller(const Job& job);

// The one of those two that the job asks for. It starts a runner unless it is given one.
inline std::unique_ptr<Caller> make_caller(const Job& job, DeviceContext& context, const LoadedTask& task,
                                           const Workspace& workspace, const std::vector<Plan>& plans,
                                           std::unique_ptr<RunnerProcess> runner = nullptr) {
  if (job.direct) return make_direct_caller(job);
  return make_frozen_runner(job, context, task, workspace, spare_for(plans),
                            runner ? std::move(runner) : start_runner_for(job, context));
}

inline Status failure_to_load(const Answer& loaded, const Launch& launch) {
  if (loaded.status.verdict == Verdict::unsupported && loaded.text.empty())
    return {Verdict::unsupported, "This variant is not implemented."};
  if (launch.traits.compiles) return failure_to_import(loaded, while_importing + " or constructed");
  return {loaded.status.verdict, "Before the first call, in a constructor, " + loaded.status.reason + ".",
          loaded.status.quoted};
}

// Loading runs the submission's constructors, and also reads libraries that may be large.
inline Seconds load_time_limit(const Limits& limits) { return limits.call_time + Seconds{2}; }

}  // namespace opjudge
