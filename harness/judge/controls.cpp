// Tells the machine's faults and the problem's from a submission's.
#include "harness/judge/controls.hpp"

#include <fmt/format.h>

#include "harness/judge/judge.hpp"
#include "harness/runner/supervise/answer.hpp"

namespace opjudge {
namespace {

// A runner that has crashed or hung while importing cannot tell in whose file.
bool may_be_in_code_of_problem(const Status& status, const Operator& op) {
  const auto is_named = [&](const auto& file) { return contains(status.reason, file.first + ":"); };
  return op.problem &&
         (status.reason.starts_with(while_importing) || std::ranges::any_of(op.python.value().files, is_named));
}

bool may_need_gpu(const Submission& submission, const Status& status) {
  const Sources& sources = submission.sources;
  return !submission.is_reference && !contains(status.reason, "SyntaxError") &&
         (sources.mentions("triton") || sources.mentions("cuda") || sources.mentions("cupy"));
}

Status status_of_reference(const std::string& variant, const Rules& rules, Device& device) {
  const Rules untimed{
      rules.contest,
      rules.of_operator,
      {.mode = Mode::correctness, .shares_device = rules.options.shares_device, .only_variants = {variant}}};
  Observer silent;
  return judge(reference_submission(rules.op(), device), untimed, device, silent).entry.status;
}

}  // namespace

std::string obstacle_in(const CompilerCheck& check, const Language& language, BuildRequest request,
                        const Device& device) {
  Limits limits = reference_limits(request.limits.confined);
  limits.readable = request.limits.readable;
  limits.environment = request.limits.environment;
  request.limits = limits;
  request.options = {};
  const Status status = device.build(language, check.sources, request).status(request.variants);
  constexpr std::string_view before_cause = "SystemExit: ";
  const std::size_t start = status.reason.find(before_cause);
  return start == std::string::npos ? status.reason : status.reason.substr(start + before_cause.size());
}

Status status_after_controls(const Status& status, const std::string& variant, const Submission& submission,
                             const Rules& rules, Device& device) {
  if (status.verdict != Verdict::compile_error && status.verdict != Verdict::runtime_error) return status;
  if (rules.options.lacks_gpu && may_need_gpu(submission, status))
    return {Verdict::skipped, "It seems to need a GPU, and none can be used here. On the CPU: " + status.reason};
  if (may_be_in_code_of_problem(status, rules.op())) {
    if (submission.is_reference)
      return {Verdict::skipped, "The problem's own code fails in a runner: " + status.reason};
    if (Status control = status_of_reference(variant, rules, device); control.verdict == Verdict::skipped)
      return control;
  }
  const Language& language = submission.language().as_in(*rules.contest);
  const auto is_mentioned = [&](const std::string& words) { return submission.sources.mentions(words); };
  for (const CompilerCheck& check : language.compiler_checks(device.target())) {
    if (std::ranges::none_of(check.mentioned_as, is_mentioned)) continue;
    const std::string obstacle =
        obstacle_in(check, language, rules.build_request(submission, device.target()), device);
    if (!obstacle.empty())
      return {Verdict::skipped,
              fmt::format("On this machine {} does not work in a runner: {}", check.compiler, obstacle)};
  }
  return status;
}

}  // namespace opjudge
