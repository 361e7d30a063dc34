// Looks inside one call.
#include "harness/backends/instruments.hpp"
#include "harness/referee/inspection.hpp"
#include "harness/referee/perf_events.hpp"
#include "harness/referee/plugin.hpp"
#include "harness/referee/sampler.hpp"

namespace opjudge {
namespace {

// For a profiler around the referee. The submission is in this process.
class ObservedCaller final : public Caller {
 public:
  ObservedCaller(const Job& job, ProfileResult& result) : result_(result), inner_(make_direct_caller(job)) {}

  Answer load() override { return inner_->load(); }
  std::string finish() override { return inner_->finish(); }

  // The first call is a warm-up.
  Answer call(const Call& call, bool /*ranked_size*/, Seconds limit) override {
    Answer answer;
    const auto work = [&] { answer = inner_->call(call, false, limit); };
    try {
      if (!std::exchange(warm_, true)) {
        work();
      } else {
        device::show_to_profiler(work);
      }
    } catch (const Unavailable& cause) {
      result_.obstacle = cause.what();
      work();
    }
    return answer;
  }

 private:
  ProfileResult& result_;
  std::unique_ptr<Caller> inner_;
  bool warm_ = false;
};

void observe_in_referee(const Job& job, LoadedTask& task, const Plan& plan, DeviceContext& context,
                        ProfileResult& result) {
  Workspace workspace({plan}, Workspace::Kind::own);
  ObservedCaller caller(job, result);
  Sampler sampler(job, task, workspace, caller, context);
  Status status = caller.load().status;
  for (std::size_t number = 0; number < 2 && status.accepted(); ++number)
    status = sampler.take(job.ranked[0], number, CallKind::ranked).status;
  if (!status.accepted()) throw std::runtime_error("a call that was being profiled failed: " + status.reason);
}

// The first call is a warm-up. A tracer is slow on its own first use, so its second look is the one kept.
void observe_in_runner(const ProfileJob& request, LoadedTask& task, const Plan& plan, DeviceContext& context,
                       ProfileResult& result) {
  using enum Observation;
  const Job& job = request.job;
  Workspace workspace = task.make_workspace({plan}, Workspace::Kind::shared);
  const std::unique_ptr<Caller> caller = make_caller(job, context, task, workspace, {plan});
  Sampler sampler(job, task, workspace, *caller, context);
  Status status = caller->load().status;
  for (const Observation observation :
       request.for_profiler ? std::array{none, none, profiler} : std::array{none, trace, trace}) {
    caller->observe_next_call(observation);
    if (status.accepted()) status = sampler.take(job.ranked[0], 0, CallKind::ranked).status;
  }
  result.activities = caller->timeline();
  if (!request.built_files.empty() && status.accepted()) caller->copy_built_files(request.built_files);
  result.output = printable(caller->finish(), true);
  if (!status.accepted()) {
    result.obstacle = "a call that was being profiled failed: " + status.reason;
  } else if (!request.for_profiler && result.activities.empty()) {
    result.obstacle = "the runner could not trace the call";
  }
}

// Two calls warm up, since an allocator grows its heap in the second. The runner is stopped but for the call, so
// nothing else is counted.
void count_in_runner(const Job& job, LoadedTask& task, const Plan& plan, DeviceContext& context,
                     ProfileResult& result) {
  Workspace workspace = task.make_workspace({plan}, Workspace::Kind::shared);
  const std::unique_ptr<Caller> caller = make_caller(job, context, task, workspace, {plan});
  Sampler sampler(job, task, workspace, *caller, context);
  Status status = caller->load().status;
  const auto call = [&] { status = sampler.take(job.ranked[0], 0, CallKind::ranked).status; };
  for (int warm_up = 0; warm_up < 2 && status.accepted(); ++warm_up) call();
  try {
    if (status.accepted()) result.counters = count_perf_events(caller->process(), call);
  } catch (const Unavailable& cause) {
    result.obstacle = cause.what();
  }
  if (!status.accepted()) result = {.obstacle = "a call that was being profiled failed: " + status.reason};
}

}  // namespace

ProfileResult profile_call(const ProfileJob& request, DeviceContext& context) {
  const Job& job = request.job;
  const std::unique_ptr<LoadedTask> task = load_task(job, context.facts);
  const Plan plan = task->plan(job.ranked.at(0));
  task->require_checkable({job.ranked.at(0)});
  ProfileResult result;
  if (!request.for_profiler) {
    Floor& floor = context.measured_floor();
    result = {.launch_us = floor.launch().count(),
              .moving_us = floor.moving(plan).count(),
              .computing_us = floor.computing(plan).count()};
  }
  if (job.direct) {
    observe_in_referee(job, *task, plan, context, result);
  } else if (device::has_own_memory()) {
    observe_in_runner(request, *task, plan, context, result);
  } else if (request.for_profiler) {
    count_in_runner(job, *task, plan, context, result);
  }
  return result;
}

}  // namespace opjudge
