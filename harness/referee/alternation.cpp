// Times two submissions in alternation on the same inputs, so that whatever drifts does so for both.
#include <deque>

#include "harness/referee/inspection.hpp"
#include "harness/referee/plugin.hpp"
#include "harness/referee/sampler.hpp"
#include "scoring/ranking/comparison.hpp"

namespace opjudge {
namespace {

struct Side {
  std::unique_ptr<Caller> caller;
  std::optional<Sampler> sampler;
};

// They take turns at going first. Pair 0 is a warm-up.
bool time_pairs(std::array<Side, 2>& sides, AlternationResult::Times& times, AlternationResult& result) {
  const auto start = Clock::now();
  for (std::size_t pair = 0; !enough_pairs(times.microseconds, Clock::now() - start); ++pair) {
    for (const std::size_t side : {pair % 2, 1 - pair % 2}) {
      const Sample sample = sides[side].sampler.value().take(times.subject, pair, CallKind::ranked);
      result.statuses[side] = sample.status;
      if (!sample.status.accepted()) return false;
      if (pair > 0) times.microseconds[side].push_back(std::max(sample.time.count(), 0.001));
    }
  }
  return true;
}

}  // namespace

AlternationResult time_in_alternation(const Alternation& alternation, DeviceContext& context,
                                      const std::function<void(const Progress&)>& tell) {
  const Job& first = alternation.sides[0];
  const std::unique_ptr<LoadedTask> task = load_task(first, context.facts);
  AlternationResult result;
  std::vector<Case> cases = first.ranked;
  std::erase_if(cases, [&](const Case& subject) {
    return memory_needed(task->plan(subject)) > count_of(context.facts.memory);
  });
  if (cases.empty()) return {.statuses = {Status{Verdict::skipped, "No case fits this device."}}};
  task->require_checkable(cases);
  std::vector<Plan> plans(cases.size());
  std::ranges::transform(cases, plans.begin(), [&](const Case& subject) { return task->plan(subject); });
  // They share the buffers, unless there is a pool among those, in which a runner keeps things of its own.
  const Workspace::Kind kind = first.direct ? Workspace::Kind::own : Workspace::Kind::shared;
  std::deque<Workspace> workspaces;
  workspaces.push_back(task->make_workspace(plans, kind));
  if (workspaces.front().pool_bytes() > 0) workspaces.push_back(task->make_workspace(plans, kind));

  std::array<Side, 2> sides;
  for (std::size_t i = 0; i < 2; ++i) {
    const Job& job = alternation.sides[i];
    Workspace& workspace = i == 0 ? workspaces.front() : workspaces.back();
    sides[i].caller = make_caller(job, context, *task, workspace, plans);
    sides[i].sampler.emplace(job, *task, workspace, *sides[i].caller, context);
    if (const Answer loaded = sides[i].caller->load(); !loaded.status.accepted()) {
      result.statuses[i] = failure_to_load(loaded, job.launch);
      return result;
    }
  }
  for (const Case& subject : cases) {
    tell({static_cast<double>(result.cases.size()) / static_cast<double>(cases.size()), subject.label()});
    AlternationResult::Times times{subject};
    if (!time_pairs(sides, times, result)) break;
    result.cases.push_back(std::move(times));
  }
  for (const Side& side : sides) side.caller->finish();  // before either's clock waits for the device
  return result;
}

}  // namespace opjudge
