// Grades.
#include "scoring/record/grading.hpp"

#include <fmt/format.h>

#include <cmath>
#include <ranges>

#include "scoring/record/standing.hpp"

namespace opjudge {
namespace {

double in_hundredths(double grade) { return std::round(grade * 100) / 100; }

// Against the floor and the reference's time that its judging records. The best team's time is no measure for a
// grade.
double own_points(const JudgingSummary& judging, const RankedOperator& ranked, Points points) {
  const bool is_against_reference = ranked.no_floor || points == Points::reference;
  double total = 0;
  for (const VariantSummary& variant : judging.variants) {
    const double full = is_against_reference && variant.reference_us > 0 ? variant.reference_us : variant.floor_us;
    if (variant.time_us > 0) total += 100 * full / variant.time_us;
  }
  return total * ranked.weight / static_cast<double>(ranked.variants);
}

// Equal for judgings of the same code that were timed in the same way. The limits change no time.
std::string code_and_method(const JudgingSummary& judging) {
  Strings parts{judging.submission.operator_name, judging.device, judging.rules, judging.checks,
                code_key(judging.submission.source)};
  for (const VariantSummary& variant : judging.variants)
    parts.push_back(variant.time_us > 0 ? variant.variant : "");
  return join(parts);
}

using ResultsBySource = std::map<std::string, const JudgingSummary*>;

// `results` are in order of time, here and below.
ResultsBySource latest_under(const std::string& conditions, const Judgings& results) {
  ResultsBySource latest;
  for (const JudgingSummary* result : results) {
    if (result->conditions == conditions) latest[source_key(result->submission.source)] = result;
  }
  return latest;
}

// Whether it was to be judged again even if no rule had changed.
bool is_provisional(const JudgingSummary& result) {
  return result.asked_again || result.doubted || result.has_judge_error() ||
         std::ranges::any_of(result.variants, &VariantSummary::left_out);
}

// Each source keeps the result that it had at the closing, or else its first after that. A later one takes its
// place only if an organizer has asked for it, or has changed the operator's own rules.
ResultsBySource as_at_closing(const std::string& closing, Judgings results) {
  const JudgingSummary& last = *results.back();
  std::erase_if(results, [&](const JudgingSummary* one) { return !one->has_same_operator_rules(last); });
  const auto first_after = std::ranges::upper_bound(results, closing, {}, &JudgingSummary::judged_at);
  const Judgings before(results.begin(), first_after);
  ResultsBySource kept = before.empty() ? ResultsBySource{} : latest_under(before.back()->conditions, before);
  for (const JudgingSummary* later : std::ranges::subrange(first_after, results.end())) {
    const JudgingSummary*& result = kept[source_key(later->submission.source)];
    if (result == nullptr || is_provisional(*result)) result = later;
  }
  return kept;
}

// Whether what an organizer has decided about an entry with no accepted version concerns those who were in the
// team in that period: they sent a version, or nobody did and they were there at the deadline.
bool concerns(const Period& period, const Strings& arrivals, const Window& window) {
  if (arrivals.empty()) return window.deadline.empty() ? period.until.empty() : period.has(window.deadline);
  return std::ranges::any_of(arrivals, [&](const std::string& arrival) { return period.has(arrival); });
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

// A failure holds for every version that the team had sent by then, unless the final has tried that one too.
std::optional<Verdict> failure_in_final(const TeamHistory& final_history, const SubmissionRecord& version,
                                        const std::string& device) {
  const JudgingSummary* judging = standing_judging(final_history, device, StoredRules{});
  if (judging == nullptr) return std::nullopt;
  const auto is_of_version = [&](const JudgingSummary& one) {
    return code_key(one.submission.source) == code_key(version.source);
  };
  if (!is_of_version(*judging)) {
    const auto own = std::find_if(
        final_history.judgings.rbegin(), final_history.judgings.rend(), [&](const JudgingSummary& one) {
          return is_of_version(one) && one.device == device && one.conditions == judging->conditions;
        });
    if (own != final_history.judgings.rend()) judging = &*own;
  }
  if (judging->status.accepted() || !is_result(judging->status.verdict)) return std::nullopt;
  if (version.submitted_at > judging->judged_at && !is_of_version(*judging)) return std::nullopt;
  return judging->status.verdict;
}

Grader::Grader(StoredRules rules, const fs::path& final_results)
    : rules_(std::move(rules)), final_(final_results) {}

void Grader::add(const TeamHistory& history) {
  if (history.team == reference_team) return;
  for (const JudgingSummary& judging : history.judgings) {
    if (!judging.status.accepted()) continue;
    std::shared_ptr<Measurements>& of_code = measurements_[code_and_method(judging)];
    if (!of_code) of_code = std::make_shared<Measurements>();
    (*of_code)[judging.seed + judging.judged_at] = {judging.judged_at, judging.drifted || judging.speedup == 0,
                                                    grade_of(judging, rules_), judging.speedup};
  }
  Work work;
  for (const SubmissionRecord& submission : history.submissions) work.arrivals.push_back(submission.submitted_at);
  for (const std::string& device : history.devices()) work.accepted[device] = accepted_versions(history, device);
  work_[history.key()] = std::move(work);
}

std::vector<Grader::AcceptedVersion> Grader::accepted_versions(const TeamHistory& history,
                                                               const std::string& device) const {
  const JudgingSummary* standing = standing_judging(history, device, rules_);
  Judgings results;
  for (const JudgingSummary& judging : history.judgings) {
    if (judging.device == device && is_result(judging.status.verdict)) results.push_back(&judging);
  }
  if (standing == nullptr || results.empty()) return {};
  const Window window = rules_.times.window_of(history.team, history.operator_name);
  const bool is_judged_since_closing =
      rules_.is_assignment(history.operator_name) && window.is_closed_at(results.back()->judged_at);
  const ResultsBySource today = latest_under(standing->conditions, results);
  const ResultsBySource graded = is_judged_since_closing ? as_at_closing(window.closes, results) : today;

  std::vector<AcceptedVersion> accepted;
  for (const SubmissionRecord* version : history.counting(standing->backend(), device, rules_.times)) {
    const std::string source = source_key(version->source);
    const auto result = graded.find(source);
    if (result == graded.end() || !result->second->status.accepted()) continue;
    const JudgingSummary& latest = today.contains(source) ? *today.at(source) : *result->second;
    const bool fails_today = !latest.status.accepted();
    accepted.push_back({.submission = *version,
                        .measurements = measurements_.at(code_and_method(*result->second)),
                        .own_grade = grade_of(fails_today ? *result->second : latest, rules_),
                        .fails_today = fails_today});
  }
  return accepted;
}

Grade Grader::best_of(const std::vector<AcceptedVersion>& versions, const Window& window, const Period& period) {
  const auto sound_then_first = [](const Measurement& one) { return std::tie(one.drifted, one.judged_at); };
  Grade best;
  for (const auto& [submission, measurements, own_grade, fails_today] : versions) {
    if (!period.has(submission.submitted_at)) continue;
    const Measurement first = std::ranges::min(std::views::values(*measurements), {}, sound_then_first);
    const int days = submission.is_upload() ? window.days_late(submission.submitted_at) : 0;
    const double penalty = std::min(1.0, days * window.penalty_per_day);
    const double value = in_hundredths(first.grade * (1 - penalty));
    const bool is_better = value > best.value || (value == best.value && days == 0);
    if (best.earned_by && !is_better) continue;
    Strings notes;
    if (first.grade != own_grade && first.speedup > 0)
      notes.push_back(
          fmt::format("at the speed-up of {:.4g} that this code had when it was first timed", first.speedup));
    if (days > 0)
      notes.push_back(
          fmt::format("{} late: {:g}% off", counted(static_cast<std::size_t>(days), "day"), 100 * penalty));
    if (fails_today) notes.emplace_back("accepted when the assignment closed");
    best = {value, join(notes, "; "), submission, fails_today};
  }
  return best;
}

Grade Grader::grade(const EntryKey& entry, const std::string& device, const Period& period) const {
  const auto& [team, operator_name] = entry;
  const Work nothing;
  const Work& work = work_.contains(entry) ? work_.at(entry) : nothing;
  const Window window = rules_.times.window_of(team, operator_name);
  const auto accepted = work.accepted.find(device);
  const bool has_accepted = accepted != work.accepted.end() && !accepted->second.empty();
  Grade best = has_accepted ? best_of(accepted->second, window, period) : Grade{};
  const auto overruled = [&](double value, std::string note) {
    return Grade{value, std::move(note), best.earned_by, best.fails_today};
  };
  if (best.earned_by || (!has_accepted && concerns(period, work.arrivals, window))) {
    if (const Adjustment* adjustment = rules_.grading.adjustment_of(team, operator_name))
      return overruled(adjustment->grade, "adjusted: " + adjustment->reason);
    if (const Disqualification* ban = rules_.ranking.disqualification_of(team, operator_name))
      return overruled(0, "disqualified: " + ban->reason);
  }
  if (!best.earned_by || !fs::exists(final_.path())) return best;
  const std::optional<Verdict> failure =
      failure_in_final(final_.history(team, operator_name), *best.earned_by, device);
  return failure ? overruled(0, "failed in the final: " + name_of(*failure)) : best;
}

}  // namespace opjudge
