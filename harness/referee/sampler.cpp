// One sample: fresh inputs, one call, and every check of it.
#include "harness/referee/sampler.hpp"

#include <fmt/format.h>

#include <thread>

#include "datasets/npy/npy.hpp"
#include "harness/backends/instruments.hpp"
#include "harness/referee/dump.hpp"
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
  std::this_thread::sleep_for(std::exchange(rest_, Seconds{0}));
  const Plan plan = task_.plan(subject);
  Trial trial = make_trial(job_.seed, job_.variant, subject, number);
  trial.tolerance = job_.tolerance;
  trial.own_data = own_data(subject.dataset);
  if (ranked_size) device::unpin_cache();
  if (ranked_size && number > 0) caller_.expect_call();
  workspace_.lay_out(plan, trial);
  task_.fill(trial);
  workspace_.seal(trial);
  if (ranked_size) evictor_.evict();

  const auto start = Clock::now();
  const Answer answer = caller_.call(trial, ranked_size);

  Sample sample = answer.ruling.accepted() ? inspect(plan, trial, answer, ranked_size) : Sample{answer.ruling};
  // Arithmetic on this scale runs a GPU into its power limit, and the next call must not pay for this one's check.
  if (ranked_size && plan.operations > 16 * total_bytes(plan)) {
    rest_ = std::min(Seconds(Clock::now() - start) * device::timing_settings().rest_factor, Seconds{0.2});
  }
  Ruling& ruling = sample.ruling;
  // With --direct, a call that has failed may have taken the device with it.
  const bool worth_dumping = ruling.accepted() ? job_.dump_first && !std::exchange(dumped_, true)
                                               : answer.ruling.accepted() || !job_.direct;
  if (!job_.dump.empty() && worth_dumping) dump_call(job_, task_, plan, trial, answer.ruling.accepted());
  if (ruling.accepted()) return sample;
  failed_case_ = subject.label();
  ruling.reason = fmt::format("At {} (seed {}), {}.", failed_case_, job_.seed, ruling.reason);
  return sample;
}

OwnData Sampler::own_data(const std::string& dataset) {
  const auto file = job_.data_files.find(dataset);
  if (file == job_.data_files.end()) return {};
  if (!own_data_.contains(dataset)) own_data_.emplace(dataset, to_device(load_npy(file->second)));
  return {own_data_.at(dataset).data(), own_data_.at(dataset).size()};
}

Sample Sampler::inspect(const Plan& plan, const Trial& trial, const Answer& answer, bool ranked_size) {
  if (std::string illegal_write = workspace_.illegal_write(); !illegal_write.empty())
    return {{Verdict::rule_violation, std::move(illegal_write)}};
  const Finding finding = task_.check(trial);
  // An organizer's own data may defeat the default too, so only the operator's datasets can show a contradiction.
  if (CrossCheck::is_small(plan) && trial.own_data.values == nullptr && (!ranked_size || finding.wrong())) {
    // A contest may ask for more than the default gives.
    Trial usual = trial;
    for (auto& [key, value] : usual.tolerance) value = std::max(value, job_.usual_tolerance.at(key));
    cross_check_.confirm(plan, usual, finding);
  }
  if (finding.wrong())
    return {
        {Verdict::wrong_answer, finding.mistake + (answer.text.empty() ? "" : "; " + answer.text), answer.text}};
  if (answer.digest && answer.digest != workspace_.sample_digest())
    return {{Verdict::rule_violation, "its outputs were still changing after it had reported the end of the call"}};
  if (Clock::now() > deadline_) {
    return {{Verdict::time_limit, "its calls together passed the limit of " +
                                      format_duration(job_.limits.variant_time) + " for a variant"}};
  }
  return {{}, answer.time, answer.refereed, finding.tolerance_used};
}

}  // namespace opjudge
