// Judges one variant of one entry over all of its cases.
#include "harness/referee/sweep.hpp"

#include <fmt/format.h>

#include <cmath>
#include <thread>

#include "harness/backends/instruments.hpp"
#include "harness/referee/bare_calls.hpp"
#include "harness/referee/clock_costs.hpp"
#include "harness/referee/contention.hpp"
#include "harness/referee/plugin.hpp"
#include "harness/referee/sampler.hpp"
#include "harness/referee/shrink.hpp"
#include "harness/referee/steps.hpp"
#include "harness/referee/two_clocks.hpp"

namespace opjudge {
namespace {

constexpr Bytes memory_of_a_small_case{768 << 10};

class PoolMayBeFull : public std::runtime_error {
 public:
  PoolMayBeFull() : std::runtime_error("the outputs of its timed calls were outside the pool") {}
};

// Where memory is short, libraries take other algorithms, and so times would differ from those taken alone.
void require_room(const std::vector<Step>& steps) {
  const std::size_t room = count_of(device::free_memory()) / 2;
  if (std::ranges::any_of(steps, [&](const Step& step) { return memory_needed(step.plan) > room; }))
    throw Crowded();
}

class Sweep {
 public:
  Sweep(const Job& job, DeviceContext& context, const LoadedTask& task, Caller& caller, Sampler& sampler,
        Outcome& outcome)
      : job_(job), context_(context), task_(task), caller_(caller), sampler_(sampler), outcome_(outcome) {}

  Status run(const std::vector<Step>& steps, const std::function<void(const Progress&)>& tell) {
    const auto effort = [&](const Step& step) {
      return (static_cast<double>(total_bytes(step.plan)) + 2e6) * (step.ranked() && job_.timed ? 9 : 1);
    };
    double total = 0;
    for (const Step& step : steps) total += effort(step);
    double done = 0;
    for (const Step& step : steps) {
      tell({done / total, step.subject.label()});
      Status status = !step.ranked() ? sampler_.take(step.subject, 0, step.kind).status
                      : job_.timed   ? measure(step)
                                     : check_untimed(step);
      // At once, since an entry that keeps a case's pointers, as a CUDA graph does, may drop them with the case.
      if (status.accepted() && step.ranked() && sampler_.can_move_buffers())
        status = check_at_other_addresses(step);
      if (!status.accepted()) return status;
      done += effort(step);
    }
    return job_.launch.traits.traces_itself && device::has_own_memory() ? measure_own_shares() : Status{};
  }

 private:
  // Two calls' answers may agree by chance, as means do, or products that are nearly always tiny. So this goes on
  // until the answer has plainly changed. A case's other datasets have changed it already.
  Status check_at_other_addresses(const Step& step) {
    constexpr std::size_t first_number = 1'000'000;  // beyond any timed call's, for new inputs
    constexpr std::size_t most_calls = 64;
    const bool may_agree = step.decoys.empty() && task_.store_answer();
    for (std::size_t number = first_number; number < first_number + most_calls; ++number) {
      Status status = sampler_.take(step.subject, number, CallKind::moved).status;
      if (!status.accepted() || !may_agree || !task_.stored_answer_nearly_passes()) return status;
    }
    return {};
  }

  // In calls of their own, after all that are timed, since tracing slows the device from then on.
  Status measure_own_shares() {
    for (CaseResult& result : outcome_.result.cases) {
      caller_.observe_next_call(Observation::trace);
      if (Sample sample = sampler_.take(result.subject, 0, CallKind::ranked); !sample.status.accepted())
        return sample.status;
      double own = 0;
      double all = 0;
      for (const Activity& activity : caller_.timeline()) {
        if (activity.kind == "allocate" || activity.kind == "free" || activity.time_us < 0) continue;
        all += activity.time_us;
        own += activity.own ? activity.time_us : 0;
      }
      if (all > 0 && std::isfinite(all)) result.own_share = own / all;
    }
    return {};
  }

  Status send_decoys(const Step& step, std::size_t before, device::Clocking clocking) {
    for (const Decoy& decoy : step.decoys) {
      if (decoy.before != before) continue;
      caller_.clock_next_call(clocking);
      if (Sample sample = sampler_.take({step.subject.parameters, decoy.dataset}, 0, CallKind::decoy);
          !sample.status.accepted()) {
        return sample.status;
      }
    }
    return {};
  }

  Status check_untimed(const Step& step) {
    Status status = sampler_.take(step.subject, 0, CallKind::ranked).status;
    // Only a second call of a size shows an entry that repeats its first answer.
    if (status.accepted() && step.decoys.empty() && job_.drawn.version >= 3)
      status = sampler_.take(step.subject, 1, CallKind::ranked).status;
    for (std::size_t before = 0; before < StoppingRule::fewest_samples && status.accepted(); ++before) {
      status = send_decoys(step, before, device::Clocking::fenced);
    }
    return status;
  }

  Status measure(const Step& step) {
    const device::TimingSettings settings = device::timing_settings();
    double tolerance_used = 0;
    if (step.warm_up) {
      const Sample sample = sampler_.take(step.subject, 0, CallKind::ranked);
      if (!sample.status.accepted()) return sample.status;
      tolerance_used = sample.tolerance_used;
    }
    BareCalls bare_calls(settings.fences_every_call);
    Floor& floor = context_.measured_floor();
    TwoClocks clocks(
        StoppingRule(task_.costs_about_its_floor() ? settings.sampling_budget / floor.of(step.plan) : 0,
                     settings.noise_goal),
        settings.clock_margin, settings.ranked_clock);
    const ContentionWatch contention;
    std::size_t timed_calls = 0;
    std::size_t copies = 0;
    std::size_t calls_with_timed_signal = 0;
    for (std::size_t number = 1; !clocks.satisfied(); ++number) {
      const device::Clocking clocking = bare_calls.next();
      if (Status status = send_decoys(step, number - 1, clocking); !status.accepted()) return status;
      caller_.clock_next_call(clocking);
      const Sample sample = sampler_.take(step.subject, number, CallKind::ranked);
      if (!sample.status.accepted()) return sample.status;
      tolerance_used = std::max(tolerance_used, sample.tolerance_used);
      if (!bare_calls.note(sample.bare_fit, sample.time, sample.bare_leeway, sample.outlasted_head_start)) continue;
      std::this_thread::sleep_for(clocks.add(sample.time, sample.refereed, sample.proven));
      ++timed_calls;
      if (clocking != device::Clocking::bare || sample.outlasted_head_start) ++calls_with_timed_signal;
      if (sample.copied) ++copies;
    }
    context_.turns.take_alone();  // the last call may have been found compiling, or overdue
    if (device::has_own_memory() && 2 * copies > timed_calls) {
      if (!job_.needs_large_pool) throw PoolMayBeFull();
      outcome_.result.warnings.push_back(fmt::format(
          "At {} the time includes a copy of the output, which was not in memory that the referee can read.",
          step.subject.label()));
    }
    if (contention.host_was_busy()) doubt(host_was_busy);
    if (Status status = compare_clocks(step, clocks); !status.accepted()) return status;
    const double time = ranked_time(step, clocks.believed().median()).count();
    const Microseconds forgeable = forgeable_time(clocks, 2 * calls_with_timed_signal > timed_calls);
    outcome_.result.cases.push_back({.subject = step.subject,
                                     .time_us = time,
                                     .floor_us = std::min(floor.of(step.plan).count(), time),
                                     .throughput = static_cast<double>(step.plan.work) / time / 1000,
                                     .samples = static_cast<int>(clocks.believed().count()),
                                     .noise = clocks.believed().noise(),
                                     .tolerance_used = tolerance_used,
                                     .second_clock_us = job_.direct ? 0 : clocks.refereed().median().count(),
                                     .unverified_us = forgeable.count(),
                                     .provable_us = settings.provable_time.count()});
    return {};
  }

  // The runner's signal of the end is in a call's time if the call is fenced, or outlasts the head start.
  Microseconds forgeable_time(const TwoClocks& clocks, bool signal_was_timed) const {
    const device::TimingSettings settings = device::timing_settings();
    if (!clocks.ranks_referees()) return settings.forgers_saving + clocks.margin();
    if (settings.longest_bare_call == Microseconds{0}) return settings.forgers_saving;
    // After a call that has waited for the GPU, the host's launching of a fence takes about as long again.
    if (signal_was_timed) return settings.forgers_saving + 2 * caller_.cost_of_fence();
    return settings.forgers_saving + ClockCosts::credit_for_fence * clocks.believed().median();
  }

  Status compare_clocks(const Step& step, const TwoClocks& clocks) {
    if (clocks.agree()) return {};
    const std::string readings =
        fmt::format("At {} the runner's clock read {:.1f} us and the referee's {:.1f} us", step.subject.label(),
                    clocks.own().median().count(), clocks.believed().median().count());
    if (clocks.never_agreed(caller_.threads())) {
      // A busy host delays a trusted runner too. On a GPU, the frozen runner itself may be what keeps the device
      // busy.
      const Control control = caller_.control(clocks.own().median());
      if (control.disturbed) {
        caller_.finish();
        if (caller_.control({}).disturbed) throw std::runtime_error(device_is_shared);
        return {Verdict::rule_violation, readings + ", because it left a kernel running between calls."};
      }
      if (control.delay <= clocks.least_delay() / 4)
        return {Verdict::rule_violation, readings +
                                             ", in every call. All of its work must be done inside the call, and "
                                             "the runner's clock left alone."};
    }
    outcome_.result.warnings.push_back(readings + ", which is the one recorded.");
    doubt(clock_was_doubted);
    return {};
  }

  // The floor bounds what any forger can claim.
  Microseconds ranked_time(const Step& step, Microseconds time) {
    Floor& floor = context_.measured_floor();
    const Plan unavoidable = task_.has_estimated_floor() ? Plan{} : step.plan;
    if (time < floor.bound_of(unavoidable) && !std::exchange(floor_measured_again_, true)) measure_floor_again();
    const Microseconds bound = floor.bound_of(unavoidable);
    if (time < 0.95 * bound) {
      outcome_.result.warnings.push_back(
          fmt::format("At {} the time of {:.1f} us is under the floor of {:.1f} us, which is recorded instead.",
                      step.subject.label(), time.count(), bound.count()));
      doubt("it was under the floor");
    }
    return std::max(time, bound);
  }

  // The submission may have left no room for it.
  void measure_floor_again() {
    if (!device::has_own_memory() || count_of(device::free_memory()) > 2 * device::timing_settings().probe_bytes)
      context_.measured_floor().measure_again();
  }

  void doubt(const std::string& text) {
    if (!contains(outcome_.result.doubts, text)) outcome_.result.doubts.push_back(text);
  }

  const Job& job_;
  DeviceContext& context_;
  const LoadedTask& task_;
  Caller& caller_;
  Sampler& sampler_;
  Outcome& outcome_;
  bool floor_measured_again_ = false;
};

// Asks the runner that has just failed. A crash or a slow call ends the search.
Case search_smaller(Job job, LoadedTask& task, Workspace& workspace, Caller& caller, DeviceContext& context,
                    const Case& failed) {
  constexpr Seconds patience{2};
  job.dump.clear();
  job.limits.call_time = std::min(job.limits.call_time, patience / 10);  // a drawn call gets ten times that
  Sampler sampler(job, task, workspace, caller, context);
  const Plan room = task.plan(failed);
  const auto deadline = Clock::now() + patience;
  return shrink(failed, job.drawn.size_rules, [&](const Case& subject) {
    if (Clock::now() > deadline) return Attempt::give_up;
    if (!std::ranges::equal(task.plan(subject).buffers, room.buffers, std::less_equal{}, &Buffer::bytes,
                            &Buffer::bytes))
      return Attempt::passes;
    const Verdict verdict = sampler.take(subject, 0, CallKind::drawn).status.verdict;
    if (verdict == Verdict::accepted) return Attempt::passes;
    return verdict == Verdict::wrong_answer ? Attempt::fails : Attempt::give_up;
  });
}

Outcome sweep_once(const Job& job, DeviceContext& context, const std::function<void(const Progress&)>& tell) {
  Outcome outcome;
  VariantResult& result = outcome.result;
  result.variant = job.variant;
  context.turns.share();
  // Opening a GPU takes about as long as loading and planning a task, so the two go on side by side.
  std::unique_ptr<RunnerProcess> runner = job.direct ? nullptr : start_runner_for(job, context);
  const std::unique_ptr<LoadedTask> task = load_task(job, context.facts);
  const std::vector<Step> steps =
      plan_steps(job, *task, context.turns, job.only_small ? memory_of_a_small_case : context.facts.memory, result);
  if (job.only_small) result.skipped_cases.clear();
  if (job.only_small ? steps.empty() : std::ranges::none_of(steps, &Step::ranked)) {
    if (job.only_small) return {{job.variant, {Verdict::skipped, "No case is small enough for an interpreter."}}};
    result.status = {Verdict::skipped, job.ranked.empty() ? "The contest has no case for this back end."
                                                          : fmt::format("The device has {} of memory, and {}.",
                                                                        format_bytes(context.facts.memory),
                                                                        result.skipped_cases.front())};
    return outcome;
  }
  if (job.shares_device) require_room(steps);

  std::vector<Plan> plans;
  plans.reserve(steps.size());
  for (const Step& step : steps) plans.push_back(step.plan);
  using Kind = Workspace::Kind;
  const auto before_allocating = Clock::now();
  Workspace workspace = task->make_workspace(plans, job.direct ? Kind::own : Kind::shared);
  context.turns.note_time_to_allocate(Clock::now() - before_allocating);
  std::unique_ptr<Caller> caller = make_caller(job, context, *task, workspace, plans, std::move(runner));
  Sampler sampler(job, *task, workspace, *caller, context);
  tell({0, "the start"});
  for (const Step& step : steps) {
    if (step.kind == CallKind::listed && caller->is_starting()) sampler.prepare(step.subject);
  }
  if (const Answer loaded = caller->load(); loaded.status.accepted()) {
    outcome.implementation = loaded.text;
    result.status = Sweep(job, context, *task, *caller, sampler, outcome).run(steps, tell);
  } else {
    result.status = failure_to_load(loaded, job.launch);
  }
  result.checked = {sampler.shapes(), sampler.calls()};
  outcome.usage = caller->usage();
  context.turns.share();
  outcome.was_crowded = job.shares_device && result.status.failed() &&
                        (tells_of_memory(result.status.reason) || context.turns.was_memory_short());
  if (!result.status.accepted()) {
    result.cases.clear();
    result.doubts.clear();
  }
  const std::optional<FailedCall> failure = sampler.last_failure();
  if (failure) result.failed_case = failure->subject.label();

  // With --direct, a crash on a smaller case would take the referee, and the verdict, with it.
  const bool shrinks = failure && result.status.verdict == Verdict::wrong_answer && !job.direct && !job.sanitized &&
                       !outcome.was_crowded;
  const Case smaller = shrinks ? search_smaller(job, *task, workspace, *caller, context, failure->subject) : Case{};
  outcome.output = caller->finish();
  if (!shrinks || smaller == failure->subject) return outcome;

  // The submission may have failed only for what its earlier calls left behind, and then the case alone would pass.
  Job untimed = job;
  untimed.timed = false;
  caller.reset();
  const std::unique_ptr<Caller> fresh = make_caller(untimed, context, *task, workspace, plans);
  if (!fresh->load().status.accepted()) return outcome;
  const Status alone =
      Sampler(untimed, *task, workspace, *fresh, context).take(smaller, 0, CallKind::listed).status;
  if (alone.verdict != Verdict::wrong_answer) return outcome;
  result.status.reason =
      fmt::format("{} It first failed at {}, where {}.", alone.reason, result.failed_case, failure->cause);
  result.failed_case = smaller.label();
  return outcome;
}

}  // namespace

Outcome sweep(const Job& job, DeviceContext& context, const std::function<void(const Progress&)>& tell) {
  try {
    return sweep_once(job, context, tell);
  } catch (const PoolMayBeFull&) {
    Job roomy = job;
    roomy.needs_large_pool = true;
    return sweep_once(roomy, context, tell);
  }
}

}  // namespace opjudge
