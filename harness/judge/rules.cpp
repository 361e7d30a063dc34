// All that a submission is judged by.
#include "harness/judge/rules.hpp"

#include <fmt/format.h>

#include "base/sha256.hpp"

namespace opjudge {
namespace {

// Changes whenever times from before and after the change cannot be compared.
constexpr int method_version = 4;

Limits with_access(Limits limits, const OperatorRules& rules) {
  limits.readable = rules.for_entries.readable;
  limits.environment = inherited_variables(rules.for_entries.environment);
  return limits;
}

}  // namespace

Limits reference_limits(bool confined) {
  Limits limits;
  limits.confined = confined;
  limits.call_time = Seconds{600};
  limits.variant_time = Seconds{24 * 3600};
  limits.memory = mebibytes(std::uint64_t{1} << 24U);
  return limits;
}

Limits Rules::limits_for(const Submission& submission) const {
  return with_access(submission.is_reference ? reference_limits(contest->limits.confined) : contest->limits,
                     *of_operator);
}

BuildRequest Rules::build_request(const Submission& submission, const Target& target) const {
  BuildOptions build_options = submission.build_options;
  build_options.as_reference = submission.is_reference;
  build_options.compiles_reference =
      submission.is_reference && of_operator->for_entries.baseline == Baseline::compile;
  return {op(),
          of_operator->variants,
          target,
          limits_for(submission),
          contest->forbidden_to(submission.record.team, *of_operator),
          build_options};
}

RulesHashes::RulesHashes(const Rules& rules, const Device& device)
    : judged_by_(rules),
      device_(&device),
      rules_(rules_hash(
          *rules.of_operator, device.backend().name,
          fmt::format("{} {} {} {}{}", method_version, device.timing(), static_cast<int>(rules.options.mode),
                      rules.options.direct, rules.checks_version() >= 2 ? describe_draws(rules.op()) : ""))),
      contest_rules_(contest_rules_hash(*rules.of_operator, device.backend().name)),
      checks_(device.checks_digest(rules.op())) {}

std::string RulesHashes::conditions(const std::string& team) const {
  const Limits& usual = judged_by_.contest->limits;
  const Limits limits = team == reference_team ? reference_limits(usual.confined) : usual;
  const Strings forbidden = judged_by_.contest->forbidden_to(team, *judged_by_.of_operator);
  const Strings& languages = judged_by_.contest->languages_of(*judged_by_.of_operator);
  const std::string only = languages == language_names || team == reference_team ? "" : " only " + join(languages);
  return sha256_of_parts({rules_, checks_, describe_limits(limits) + only, join(forbidden)}).substr(0, 16);
}

std::string RulesHashes::contest_conditions(const std::string& team) const {
  const Contest& contest = *judged_by_.contest;
  return contest.conditions_of(*judged_by_.of_operator).of(team, RankingRules{.guests = contest.guests});
}

std::string RulesHashes::fingerprint(const SubmissionRecord& submission) const {
  const fs::path file = submission.source.file;
  const Language* language = language_of(file);
  const CompilerFacts compiler =
      language != nullptr ? device_->compiler(language->as_in(*judged_by_.contest)) : CompilerFacts{};
  const Limits access = with_access({}, *judged_by_.of_operator);
  return sha256_of_parts({submission.source.digest, extension_of(file), conditions(submission.team),
                          compiler.identity + join(access.readable) + join(access.environment),
                          join(compiler.flags)})
      .substr(0, 16);
}

}  // namespace opjudge
