// Looks inside one call, which takes having a compiled submission in the referee's own process.
#include "harness/backends/instruments.hpp"
#include "harness/referee/inspection.hpp"
#include "harness/referee/perf_events.hpp"
#include "harness/referee/plugin.hpp"
#include "harness/referee/sampler.hpp"

namespace opjudge {
namespace {

class ObservedCaller final : public Caller {
 public:
  ObservedCaller(const ProfileJob& request, ProfileResult& result)
      : request_(request), result_(result), inner_(make_direct_caller(request.job)) {}

  Answer load() override { return inner_->load(); }
  std::string finish() override { return inner_->finish(); }

  // The first call is a warm-up. A tracer is slow on its own first use, so its second look is the one kept.
  Answer call(const Call& call, bool /*ranked_size*/, Seconds limit) override {
    Answer answer;
    const auto work = [&] { answer = inner_->call(call, false, limit); };
    try {
      if (!std::exchange(warm_, true)) {
        work();
      } else if (!device::has_own_memory()) {
        result_.counters = count_perf_events(work);
      } else if (request_.for_profiler) {
        device::show_to_profiler(work);
      } else {
        result_.activities = device::trace(work);
      }
    } catch (const Unavailable& cause) {
      result_.obstacle = cause.what();
      work();
    }
    return answer;
  }

 private:
  const ProfileJob& request_;
  ProfileResult& result_;
  std::unique_ptr<Caller> inner_;
  bool warm_ = false;
};

// One that traces itself stays confined.
std::vector<Activity> trace_in_runner(const Job& job, LoadedTask& task, const Plan& plan, DeviceContext& context) {
  Workspace workspace = task.make_workspace({plan}, Workspace::Kind::shared);
  const std::unique_ptr<Caller> caller = make_caller(job, context, task, workspace, {plan});
  Sampler sampler(job, task, workspace, *caller, context);
  Status status = caller->load().status;
  for (int call = 0; call < 3 && status.accepted(); ++call) {
    if (call > 0) caller->trace_next_call();
    status = sampler.take(job.ranked[0], 0, CallKind::ranked).status;
  }
  if (!status.accepted()) throw std::runtime_error("a call that was being profiled failed: " + status.reason);
  return caller->timeline();
}

}  // namespace

ProfileResult profile_call(const ProfileJob& request, DeviceContext& context) {
  const Job& job = request.job;
  const std::unique_ptr<LoadedTask> task = load_task(job, context.facts);
  const Plan plan = task->plan(job.ranked.at(0));
  ProfileResult result;
  if (!request.for_profiler) {
    Floor& floor = context.measured_floor();
    result = {.launch_us = floor.launch().count(),
              .moving_us = floor.moving(plan).count(),
              .computing_us = floor.computing(plan).count()};
  }
  if (!device::has_own_memory() && !request.for_profiler) return result;
  if (job.launch.traits.traces_itself) {
    result.activities = trace_in_runner(job, *task, plan, context);
    if (result.activities.empty()) result.obstacle = "the runner could not trace the call";
    return result;
  }
  Workspace workspace({plan}, Workspace::Kind::own);
  ObservedCaller caller(request, result);
  Sampler sampler(job, *task, workspace, caller, context);
  Status status = caller.load().status;
  for (std::size_t number = 0; number < (request.for_profiler ? 2U : 3U) && status.accepted(); ++number)
    status = sampler.take(job.ranked[0], number, CallKind::ranked).status;
  if (!status.accepted()) throw std::runtime_error("a call that was being profiled failed: " + status.reason);
  return result;
}

}  // namespace opjudge
