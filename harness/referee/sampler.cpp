// One sample: fresh inputs, one call, and every check of it.
#include "harness/referee/sampler.hpp"

#include <fmt/format.h>

#include <thread>

#include "harness/backends/instruments.hpp"

namespace opjudge {
namespace {

// Where the seed chooses the case, it also chooses how slow a right kernel may be on it. Such a call's time never
// counts, so its limit is only there to end a hang. The default limit never refuses a problem's own reference.
Seconds time_limit_of(CallKind kind, const Job& job, Seconds reference_time) {
  const bool chosen_by_seed = kind == CallKind::drawn || kind == CallKind::decoy;
  const Seconds limit = job.limits.call_time * (chosen_by_seed && job.drawn.version >= 2 ? 10 : 1);
  return job.limits.call_time == Limits{}.call_time ? std::max(limit, 3 * reference_time) : limit;
}

std::vector<std::int64_t> sizes_of_case(const Case& subject) {
  std::vector<std::int64_t> sizes;
  for (const Parameter& parameter : subject.parameters) {
    if (parameter.word.empty()) sizes.push_back(parameter.value);
  }
  return sizes;
}

}  // namespace

Sampler::Sampler(const Job& job, LoadedTask& task, Workspace& workspace, Caller& caller, DeviceContext& context)
    : job_(job), task_(task), workspace_(workspace), caller_(caller), context_(context) {}

Sample Sampler::take(const Case& subject, std::size_t number, CallKind kind) {
  const bool ranked_size = kind == CallKind::ranked || kind == CallKind::decoy;
  // A runner that compiles nothing takes no time over its first calls, and what it allocates there can be told.
  const bool is_first_of_its_size = number == 0 && (calls_ == 0 || kind == CallKind::ranked);
  const bool is_timed = kind == CallKind::decoy || (kind == CallKind::ranked && number > 0);
  if (job_.timed && (is_timed || (is_first_of_its_size && !job_.launch.traits.compiles))) {
    context_.turns.take_alone();
  } else {
    context_.turns.share();
  }
  std::this_thread::sleep_for(std::exchange(rest_, Seconds{0}));
  const Plan plan = task_.plan(subject);
  Trial trial = make_trial(job_, subject, number);
  task_.turn_to(caller_.number());
  task_.draw(trial, number);
  if (ranked_size) device::unpin_cache();
  if (job_.timed && ranked_size && number > 0) caller_.expect_call();
  workspace_.move_buffers(kind == CallKind::moved);
  task_.fill_and_seal(plan, trial, workspace_);
  if (ranked_size) context_.evictor.evict();

  const auto start = Clock::now();
  const Seconds waited_before = context_.turns.waited();
  const Answer answer = caller_.call(trial, ranked_size, time_limit_of(kind, job_, task_.reference_time()));
  time_in_calls_ += Clock::now() - start - (context_.turns.waited() - waited_before) - answer.compiling;
  // A kernel that takes its sizes as constants is compiled for each of the hundreds of drawn shapes. That is the
  // judge's choice, so each has some time of its own.
  if (kind == CallKind::drawn) caller_.excuse_compiling(std::min(answer.compiling, job_.limits.compile_time / 50));

  if (answer.status.verdict == Verdict::runtime_error && !job_.direct) task_.require_answerable(trial);
  Sample sample = answer.status.accepted() ? inspect(plan, trial, answer, kind) : Sample{answer.status};
  // Arithmetic on this scale runs a GPU into its power limit, and the next call must not pay for this one's check.
  if (ranked_size && plan.operations > 16 * total_bytes(plan)) {
    rest_ = std::min(Seconds(Clock::now() - start) * device::timing_settings().rest_factor, Seconds{0.2});
  }
  Status& status = sample.status;
  // With --direct, a call that has failed may have taken the device with it.
  const bool worth_dumping = status.accepted() ? job_.dump_first && !std::exchange(dumped_, true)
                                               : answer.status.accepted() || !job_.direct;
  if (!job_.dump.empty() && worth_dumping) task_.dump(plan, trial, answer.status.accepted());
  ++calls_;
  shapes_.insert(sizes_of_case(subject));
  if (status.accepted() && kind == CallKind::ranked) ++right_calls_[subject.label()];
  if (status.accepted()) return sample;
  if (status.verdict == Verdict::unsupported) return {{Verdict::unsupported, "This variant is not implemented."}};
  last_failure_ = {subject, status.reason};
  status.reason = fmt::format("At {} (seed {}), {}.", subject.label(), job_.seed, status.reason);
  const bool is_near_miss = sample.tolerance_used > 1 && sample.tolerance_used < 3;
  if (status.verdict != Verdict::wrong_answer || is_near_miss) return sample;
  if (kind == CallKind::moved) {
    status.reason += " This call had its tensors at other addresses, so look for a kept pointer or result.";
  } else if (right_calls_[subject.label()] == 1) {
    status.reason += " The first call of this case passed, so look for data that is kept from call to call.";
  }
  return sample;
}

void Sampler::prepare(const Case& subject) {
  Trial trial = make_trial(job_, subject, 0);
  task_.prepare_cross_check(task_.plan(subject), trial, workspace_);
}

Sample Sampler::inspect(const Plan& plan, const Trial& trial, const Answer& answer, CallKind kind) {
  if (std::string illegal_write = workspace_.illegal_write(); !illegal_write.empty())
    return {{Verdict::rule_violation, std::move(illegal_write)}};
  const auto [finding, copied, breaks_rule, quotes_submission] = task_.check(trial, answer.returned);
  if (breaks_rule) return {{Verdict::rule_violation, finding.mistake}};
  if (kind == CallKind::listed || finding.wrong()) task_.cross_check(plan, trial, finding);
  if (finding.wrong()) {
    const std::string reason = finding.mistake + (answer.text.empty() ? "" : "; " + answer.text);
    const std::string quoted = quotes_submission ? reason : answer.text;
    return {.status = {Verdict::wrong_answer, reason, quoted}, .tolerance_used = finding.tolerance_used};
  }
  if (answer.digest && answer.digest != workspace_.sample_digest(answer.returned.places))
    return {{Verdict::rule_violation, "its outputs were still changing after it had reported the end of the call"}};
  if (time_in_calls_ > job_.limits.variant_time) {
    return {{Verdict::time_limit, "its calls together passed the limit of " +
                                      format_duration(job_.limits.variant_time) + " for a variant"}};
  }
  return {.time = answer.time,
          .refereed = answer.refereed,
          .proven = answer.proven,
          .bare_fit = answer.bare_fit,
          .bare_leeway = answer.bare_leeway,
          .outlasted_head_start = answer.outlasted_head_start,
          .tolerance_used = finding.tolerance_used,
          .copied = copied};
}

}  // namespace opjudge
