// Where a call's time goes.
#include "harness/inspect/profile.hpp"

#include "harness/judge/seed.hpp"
#include "harness/judge/task_code.hpp"

namespace opjudge {

Profile profile(const Submission& submission, Rules rules, LocalDevice& device, Observer& observer) {
  rules.options.mode = Mode::performance;
  const JudgeResult judged = judge(submission, rules, device, observer);
  Profile result{judged.entry.status, judged.program};
  for (const VariantResult& variant : judged.entry.variants) {
    for (const CaseResult& timed : variant.cases) {
      const Job job = direct_job(*judged.program, rules, variant.variant, timed.subject, device);
      const auto seen = device.referee().request<ProfileResult>(ProfileJob{job}, job);
      const FloorBound bound = seen.launch_us > std::max(seen.moving_us, seen.computing_us) ? FloorBound::launch
                               : seen.computing_us > seen.moving_us                         ? FloorBound::arithmetic
                                                                                            : FloorBound::bytes;
      result.calls.push_back({variant.variant, timed, bound, seen, job});
    }
  }
  return result;
}

OperatorRules only_largest_cases(const OperatorRules& rules, const Backend& backend) {
  OperatorRules largest = rules;
  largest.ranked.clear();
  for (const std::string& variant : rules.variants) {
    if (const std::vector<Case> cases = cases_for(rules.ranked, backend.name, variant); !cases.empty())
      largest.ranked.push_back({cases.back(), {}, {variant}});
  }
  return largest;
}

Job direct_job(const Program& program, const Rules& rules, const std::string& variant, const Case& subject,
               const Device& device) {
  Job job = blank_job(*rules.of_operator, variant,
                      rules.options.seed.empty() ? parse_seed("1") : rules.options.seed, device);
  job.launch = program.variants.at(variant).launch;
  job.ranked = {subject};
  task_code_of(rules.op()).describe_to_referee(rules, device, job);
  job.direct = job.launch.can_run_in_referee();
  job.limits = job.direct ? reference_limits(false) : rules.contest->limits;
  return job;
}

}  // namespace opjudge
