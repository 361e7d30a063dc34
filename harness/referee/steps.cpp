#include "harness/referee/steps.hpp"

#include <fmt/format.h>

#include <map>

#include "harness/referee/stopping_rule.hpp"

namespace opjudge {
namespace {

constexpr Seconds time_to_open_a_device{2};  // for a runner, beside which nothing may be measured

// Cases with inputs of the same sizes are taken to run the same code. An entry that compiles, though, may tune or
// specialize its code for any parameter, such as k.
std::vector<std::size_t> sizes_that_choose_code(const Step& step, const Job& job) {
  std::vector<std::size_t> sizes;
  sizes.reserve(step.plan.buffers.size() + step.subject.parameters.size());
  for (const Buffer& buffer : step.plan.buffers) sizes.push_back(buffer.role == Role::output ? 0 : buffer.bytes);
  if (!job.launch.traits.compiles || job.drawn.version < 3) return sizes;
  for (const Parameter& parameter : step.subject.parameters)
    sizes.push_back(static_cast<std::size_t>(parameter.value));
  return sizes;
}

// Each ranked size meets every other dataset once, at a place that the submission cannot foresee. Those calls
// need no warm-up, and a size needs only one: the median forgives a slow first call of a case.
void add_decoys(std::vector<Step>& steps, const Job& job) {
  std::map<std::vector<std::size_t>, std::vector<Step*>> sizes;
  for (Step& step : steps) {
    if (step.ranked()) sizes[sizes_that_choose_code(step, job)].push_back(&step);
  }
  Strings datasets = job.datasets;
  datasets.insert(datasets.end(), job.drawn.decoy_datasets.begin(), job.drawn.decoy_datasets.end());
  for (const auto& [size, alike] : sizes) {
    alike.front()->warm_up = true;
    for (const std::string& dataset : datasets) {
      if (std::ranges::any_of(alike, [&](const Step* step) { return step->subject.dataset == dataset; })) continue;
      const Words drawn = derive_random(job.seed, job.variant, "decoy " + dataset, size.front()).block(0);
      alike[below(drawn.x, alike.size())]->decoys.push_back(
          {dataset, below(drawn.y, StoppingRule::fewest_samples)});
    }
  }
}

std::vector<Case> ranked_cases(const std::vector<Step>& steps) {
  std::vector<Case> cases;
  for (const Step& step : steps) {
    if (step.ranked()) cases.push_back(step.subject);
  }
  return cases;
}

}  // namespace

// The drawn cases come last, so that whatever the seed makes of them, every entry is timed after the same calls.
// Planning a case may run a slow reference, so others' measurements get their turns between two cases.
std::vector<Step> plan_steps(const Job& job, const LoadedTask& task, Turns& turns, Bytes memory,
                             VariantResult& result) {
  std::vector<Step> steps;
  const auto start = Clock::now();
  const auto add = [&](const std::vector<Case>& cases, CallKind kind, std::size_t most_bytes) {
    for (const Case& subject : cases) {
      if (Clock::now() - start > time_to_open_a_device) turns.share();
      Plan plan = task.plan(subject);
      if (const std::size_t needed = memory_needed(plan); needed <= most_bytes) {
        steps.push_back({subject, std::move(plan), kind});
      } else if (kind == CallKind::ranked) {
        result.skipped_cases.push_back(fmt::format("{} needs {}", subject.label(), format_bytes(Bytes{needed})));
      }
    }
  };
  add(job.unranked, CallKind::listed, count_of(memory));
  add(job.ranked, CallKind::ranked, count_of(memory));
  task.require_checkable(ranked_cases(steps));
  std::size_t most_needed = 0;
  for (const Step& step : steps) most_needed = std::max(most_needed, memory_needed(step.plan));
  add(job.drawn.cases, CallKind::drawn, count_of(memory));
  add(job.drawn.below_ranked, CallKind::drawn, most_needed);
  add_decoys(steps, job);
  return steps;
}

}  // namespace opjudge
