// One sample: fresh inputs, one call, and every check of it.
#include "harness/referee/sampler.hpp"

#include <fmt/format.h>

#include "harness/referee/plugin.hpp"

namespace opjudge {

Sampler::Sampler(const Job& job, const Task& task, Workspace& workspace, Caller& caller,
                 const CacheEvictor& evictor)
    : job_(job),
      task_(task),
      workspace_(workspace),
      caller_(caller),
      evictor_(evictor),
      cross_check_(task, job.reference_object, job.variant),
      deadline_(Clock::now() + job.limits.variant_time) {}

Sample Sampler::take(const Case& subject, std::size_t number, bool ranked_size) {
  const Plan plan = task_.plan(subject);
  Trial trial = make_trial(job_.seed, job_.variant, subject, number);
  workspace_.lay_out(plan, trial);
  task_.fill(trial);
  workspace_.seal(trial);
  if (ranked_size) evictor_.evict();
  // In one process the call can queue behind the eviction, which hides the launch as a change of context does.
  if (!job_.direct) device::synchronize();

  const Answer answer = caller_.call(trial);

  Ruling ruling = answer.ruling.accepted() ? inspect(plan, trial, answer, ranked_size) : answer.ruling;
  if (!ruling.accepted())
    ruling.reason = fmt::format("At {} (seed {}), {}.", subject.label(), job_.seed, ruling.reason);
  return {ruling, answer.time};
}

Ruling Sampler::inspect(const Plan& plan, const Trial& trial, const Answer& answer, bool ranked_size) {
  if (std::string trespass = workspace_.trespass(); !trespass.empty())
    return {Verdict::rule_violation, std::move(trespass)};
  const Finding finding = task_.check(trial);
  if (CrossCheck::is_small(plan) && (!ranked_size || finding.wrong())) cross_check_.confirm(plan, trial, finding);
  if (finding.wrong())
    return {Verdict::wrong_answer, finding.mistake + (answer.text.empty() ? "" : "; " + answer.text)};
  if (Clock::now() > deadline_) {
    return {Verdict::time_limit, "its calls together passed the limit of " +
                                     format_duration(job_.limits.variant_time) + " for a variant"};
  }
  return {};
}

}  // namespace opjudge
