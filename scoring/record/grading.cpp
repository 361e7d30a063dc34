// Grades.
#include "scoring/record/grading.hpp"

#include <fmt/format.h>

#include <cmath>
#include <ranges>

#include "scoring/record/standing.hpp"

namespace opjudge {
namespace {

double in_hundredths(double grade) { return std::round(grade * 100) / 100; }

// Against the floor and the reference of its own judging. The best team's time is no measure for a grade.
double own_points(const JudgingSummary& judging, const RankedOperator& ranked, Points points) {
  const bool is_against_reference = ranked.no_floor || points == Points::reference;
  double total = 0;
  for (const VariantSummary& variant : judging.variants) {
    const double full = is_against_reference && variant.reference_us > 0 ? variant.reference_us : variant.floor_us;
    if (variant.time_us > 0) total += 100 * full / variant.time_us;
  }
  return total * ranked.weight / static_cast<double>(ranked.variants);
}

// Equal for judgings of code that differs at most in comments and white space, on one model under one set of rules.
std::string code_and_conditions(const JudgingSummary& judging) {
  const SourceFacts& source = judging.submission.source;
  Strings parts{judging.submission.operator_name, judging.device, judging.conditions,
                source.likeness.empty() ? source_key(source) : source.likeness};
  for (const VariantSummary& variant : judging.variants)
    parts.push_back(variant.time_us > 0 ? variant.variant : "");
  return join(parts);
}

// Whether what an organizer has decided about an entry with no accepted version concerns those who were in the
// team in that period: they sent a version, or nobody did and they were there at the deadline.
bool concerns(const Period& period, const TeamHistory& history, const Window& window) {
  if (history.submissions.empty())
    return window.deadline.empty() ? period.until.empty() : period.has(window.deadline);
  return std::ranges::any_of(history.submissions,
                             [&](const SubmissionRecord& one) { return period.has(one.submitted_at); });
}

}  // namespace

double grade_of(const JudgingSummary& judging, const StoredRules& rules) {
  if (!judging.status.accepted()) return 0;
  const std::string& operator_name = judging.submission.operator_name;
  if (const GradeScale* scale = rules.grading.scale_of(operator_name))
    return in_hundredths(scale->grade_at(judging.speedup));
  const RankedOperator* ranked = rules.ranking.find(operator_name);
  return ranked == nullptr ? 0 : in_hundredths(own_points(judging, *ranked, rules.ranking.points));
}

Grader::Grader(const StoredRules& rules, const fs::path& final_results) : rules_(rules), final_(final_results) {}

void Grader::add(const TeamHistory& history) {
  if (history.team == reference_team) return;
  for (const JudgingSummary& judging : history.judgings) {
    if (judging.status.accepted())
      measurements_[code_and_conditions(judging)][judging.seed + judging.judged_at] = {
          judging.judged_at, judging.drifted || judging.speedup == 0, grade_of(judging, rules_)};
  }
}

Grade Grader::best_version(const TeamHistory& history, const std::string& device, const Period& period) const {
  const JudgingSummary* standing = standing_judging(history, device, rules_);
  if (standing == nullptr) return {};
  std::map<std::string, const JudgingSummary*> results;  // the latest of each source
  for (const JudgingSummary& judging : history.judgings) {
    if (judging.device == device && judging.conditions == standing->conditions && is_result(judging.status.verdict))
      results[source_key(judging.submission.source)] = &judging;
  }
  const auto sound_then_first = [](const Measurement& one) { return std::tie(one.drifted, one.judged_at); };
  const Window window = rules_.times.window_of(history.team, history.operator_name);
  Grade best;
  for (const SubmissionRecord* version : history.counting(standing->backend(), device, rules_.times)) {
    const auto result = results.find(source_key(version->source));
    if (!period.has(version->submitted_at) || result == results.end() || !result->second->status.accepted())
      continue;
    const auto measured = std::views::values(measurements_.at(code_and_conditions(*result->second)));
    const int days = version->is_upload() ? window.days_late(version->submitted_at) : 0;
    const double penalty = std::min(1.0, days * window.penalty_per_day);
    const double value = in_hundredths(std::ranges::min(measured, {}, sound_then_first).grade * (1 - penalty));
    const bool is_better = value > best.value || (value == best.value && days == 0);
    if (best.earned_by && !is_better) continue;
    best = {.value = value, .earned_by = *version};
    if (days > 0) best.note = fmt::format("{} day{} late: {:g}% off", days, days == 1 ? "" : "s", 100 * penalty);
  }
  return best;
}

// A failure holds for every version that the team had sent by then, since only one of them was tried.
std::optional<Verdict> Grader::failure_in_final(const SubmissionRecord& version, const std::string& device) const {
  if (!fs::exists(final_.path())) return std::nullopt;
  const StoredHistory history = final_.history(version.team, version.operator_name);
  const JudgingSummary* judging = standing_judging(history, device, StoredRules{});
  if (judging == nullptr || judging->status.accepted() || !is_result(judging->status.verdict)) return std::nullopt;
  const SourceFacts& failed = judging->submission.source;
  const bool is_that_code = same_source(failed, version.source) ||
                            (!failed.likeness.empty() && failed.likeness == version.source.likeness);
  if (version.submitted_at > judging->judged_at && !is_that_code) return std::nullopt;
  return judging->status.verdict;
}

Grade Grader::grade(const TeamHistory& history, const std::string& device, const Period& period) const {
  Grade best = best_version(history, device, period);
  const Window window = rules_.times.window_of(history.team, history.operator_name);
  if (best.earned_by || (concerns(period, history, window) && !best_version(history, device, {}).earned_by)) {
    if (const Adjustment* adjustment = rules_.grading.adjustment_of(history.team, history.operator_name))
      return {adjustment->grade, "adjusted: " + adjustment->reason, best.earned_by};
    if (const Disqualification* ban = rules_.ranking.disqualification_of(history.team, history.operator_name))
      return {0, "disqualified: " + ban->reason, best.earned_by};
  }
  if (!best.earned_by) return best;
  if (const std::optional<Verdict> failure = failure_in_final(*best.earned_by, device))
    return {0, "failed in the final: " + name_of(*failure), best.earned_by};
  return best;
}

}  // namespace opjudge
