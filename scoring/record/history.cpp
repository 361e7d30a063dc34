// All that a results folder has recorded of one team and one operator.
#include "scoring/record/history.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <ranges>

#include "base/moment.hpp"
#include "base/sha256.hpp"
#include "base/statistics.hpp"
#include "base/time_source.hpp"
#include "scoring/entry/speedup.hpp"

namespace opjudge {
namespace {

std::string extension_of(const SourceFacts& source) {
  return lowercase(std::string_view(source.file).substr(std::min(source.file.rfind('.'), source.file.size())));
}

double credited_time(const CaseResult& result) { return result.credited(result.time_us); }
double credited_reference(const CaseResult& result) { return result.credited(result.reference_us); }

double mean_over(const std::vector<CaseResult>& cases, auto time) {
  std::vector<double> times(cases.size());
  std::ranges::transform(cases, times.begin(), time);
  return geometric_mean(times);
}

// The first release recorded no submissions. Each source is taken to have arrived when it was first judged.
void date_submissions(std::vector<JudgingSummary>& judgings) {
  std::map<std::string, const SubmissionRecord*> previous;  // by extension
  for (JudgingSummary& judging : judgings) {
    if (!judging.of_first_release) continue;
    SubmissionRecord& submission = judging.submission;
    const SubmissionRecord*& earlier = previous[extension_of(submission.source)];
    const bool again = earlier != nullptr && same_source(earlier->source, submission.source);
    submission.submitted_at = again ? earlier->submitted_at : judging.judged_at;
    earlier = &submission;
  }
}

}  // namespace

std::string SubmissionRecord::id() const {
  return sha256_of_parts({team, operator_name, submitted_at, source.digest, extension_of(source)}).substr(0, 12);
}

bool SubmissionRecord::is_for(const std::string& backend, const std::string& model) const {
  return contains(backends, backend) && (device.empty() || device == model);
}

// Two arrivals in one moment get times of their own. But a clock that was wrong must not date all that follows.
void SubmissionRecord::follow(const std::string& earlier) {
  ordered_at.clear();
  if (submitted_at > earlier) return;
  constexpr std::size_t up_to_seconds = std::string_view("2026-01-31T12:00:00").size();
  const bool in_one_second = submitted_at.compare(0, up_to_seconds, earlier, 0, up_to_seconds) == 0;
  (in_one_second ? submitted_at : ordered_at) = later_than(earlier, submitted_at);
}

bool JudgingSummary::has_judge_error() const {
  return std::ranges::count(variants, Verdict::judge_error, &VariantSummary::verdict) > 0;
}

double JudgingSummary::mean_time_us() const {
  std::vector<double> times;
  for (const VariantSummary& variant : variants) {
    if (variant.time_us > 0) times.push_back(variant.time_us);
  }
  return geometric_mean(times);
}

bool JudgingSummary::is_same_judging(const JudgingSummary& other) const {
  return judged_at == other.judged_at && seed == other.seed && device == other.device &&
         same_source(submission.source, other.submission.source);
}

// See Contest::conditions_of. Release 0.1.0 did not tell the operator's part from the rest.
bool JudgingSummary::has_same_operator_rules(const JudgingSummary& other) const {
  if (!contains(contest_conditions, "-") || !contains(other.contest_conditions, "-"))
    return contest_rules == other.contest_rules;
  return split(contest_conditions, '-').front() == split(other.contest_conditions, '-').front();
}

std::string limits_text(const std::string& call_time, const std::string& memory) {
  return call_time.empty() ? "" : call_time + " " + memory;
}

JudgingSummary summarize(const Entry& entry) {
  JudgingSummary summary{
      .submission = {entry.team, entry.operator_name, entry.submitted_at, {entry.backend}, entry.source},
      .of_first_release = entry.submitted_at.empty(),
      .device = entry.device,
      .had_device = !entry.timing.empty(),
      .judged_at = entry.provenance.judged_at,
      .seed = entry.seed,
      .rules = entry.rules,
      .contest_rules = entry.contest_rules,
      .conditions = entry.conditions.empty() ? entry.rules : entry.conditions,
      .fingerprint = entry.fingerprint,
      .contest_conditions = entry.contest_conditions,
      .checks = entry.checks,
      .limits = limits_text(entry.provenance.call_time, entry.provenance.memory),
      .status = entry.status,
      .speedup = speedup_of(entry).value_or(0),
      .seconds = entry.seconds,
      .challenge = entry.challenge};
  // A file that could not be read has no hash.
  if (entry.source.sha256.empty() && entry.status.verdict == Verdict::compile_error)
    summary.submission.refusal = entry.status.reason;
  for (const VariantResult& variant : entry.variants) {
    summary.variants.push_back(
        {variant.variant, variant.status.verdict, variant.left_out, mean_over(variant.cases, credited_time),
         mean_over(variant.cases, &CaseResult::floor_us), mean_over(variant.cases, credited_reference)});
  }
  return summary;
}

bool is_judged_earlier(const JudgingSummary* one, const JudgingSummary* other) {
  return std::tie(one->judged_at, one->seed) < std::tie(other->judged_at, other->seed);
}

// Some entries of the first release have no digest.
std::string source_key(const SourceFacts& source) {
  return (source.digest.empty() ? "file " + source.sha256 : source.digest) + extension_of(source);
}

bool same_source(const SourceFacts& a, const SourceFacts& b) {
  return a.digest == b.digest && (!a.digest.empty() || a.sha256 == b.sha256) && extension_of(a) == extension_of(b);
}

std::string code_key(const SourceFacts& source) {
  return source.likeness.empty() ? source_key(source) : source.likeness;
}

void TeamHistory::complete() {
  std::ranges::sort(judgings, {}, [](const JudgingSummary& one) { return std::tie(one.judged_at, one.seed); });
  date_submissions(judgings);
  const auto identity = [](const SubmissionRecord& one) { return one.submitted_at + source_key(one.source); };
  std::map<std::string, std::size_t> places;
  for (std::size_t place = 0; place < submissions.size(); ++place)
    places.try_emplace(identity(submissions[place]), place);
  judgings_by_arrival.clear();
  for (const JudgingSummary& judging : judgings) {
    judgings_by_arrival.emplace(judging.submission.submitted_at, judgings_by_arrival.size());
    const auto [place, is_new] = places.try_emplace(identity(judging.submission), submissions.size());
    if (is_new) submissions.push_back(judging.submission);
    Strings& backends = submissions[place->second].backends;
    if (!contains(backends, judging.backend())) backends.push_back(judging.backend());
  }
  std::ranges::sort(submissions, {}, [](const SubmissionRecord& one) {
    return std::tie(one.order(), one.withdrawal, one.source.digest, one.source.file);
  });
}

std::vector<const JudgingSummary*> TeamHistory::judgings_of(const SubmissionRecord& submission) const {
  std::vector<const JudgingSummary*> found;
  for (auto [place, end] = judgings_by_arrival.equal_range(submission.submitted_at); place != end; ++place) {
    const JudgingSummary& judging = judgings[place->second];
    if (same_source(judging.submission.source, submission.source)) found.push_back(&judging);
  }
  return found;
}

Strings TeamHistory::devices() const {
  Strings names;
  for (const JudgingSummary& judging : judgings) {
    if (!contains(names, judging.device)) names.push_back(judging.device);
  }
  return names;
}

Strings TeamHistory::models_of(const std::string& backend) const {
  Strings names;
  for (const JudgingSummary& judging : std::views::reverse(judgings)) {
    if (judging.had_device && judging.backend() == backend && !contains(names, judging.device))
      names.push_back(judging.device);
  }
  return names;
}

bool TeamHistory::has_submission_for(const std::string& backend) const {
  return std::ranges::any_of(submissions,
                             [&](const SubmissionRecord& one) { return contains(one.backends, backend); });
}

std::vector<const SubmissionRecord*> TeamHistory::counting(const std::string& backend, const std::string& model,
                                                           const ContestTimes& times,
                                                           const std::string& until) const {
  const Window window = times.window_of(team, operator_name);
  std::vector<const SubmissionRecord*> found;
  std::string_view arrival;
  bool is_withdrawn = false;
  for (const SubmissionRecord& submission : std::views::reverse(submissions)) {
    // Even if the clock was ahead, it arrived no later than the one that follows it.
    if (arrival.empty() || submission.submitted_at < arrival) arrival = submission.submitted_at;
    if (!submission.is_for(backend, model)) continue;
    if (!until.empty() && arrival > until) continue;
    if (!submission.deleted_at.empty() && (until.empty() || submission.deleted_at <= until)) continue;
    if (submission.withdrawal) is_withdrawn = true;
    const bool is_in_time = submission.submitted_at >= window.opens && !window.is_closed_at(arrival);
    const bool counts = submission.is_upload() ? is_in_time : !is_withdrawn;
    if (counts) found.push_back(&submission);
  }
  std::ranges::reverse(found);
  return found;
}

std::set<const SubmissionRecord*> TeamHistory::uploads_not_counting(const ContestTimes& times) const {
  std::set<const SubmissionRecord*> uploads;
  std::set<std::string> backends;
  for (const SubmissionRecord& submission : submissions) {
    if (!submission.is_upload()) continue;
    uploads.insert(&submission);
    backends.insert(submission.backends.begin(), submission.backends.end());
  }
  for (const std::string& backend : backends) {
    for (const SubmissionRecord* in_time : counting(backend, "", times)) uploads.erase(in_time);
  }
  return uploads;
}

const SubmissionRecord* TeamHistory::latest_for(const std::string& backend, const std::string& model) const {
  const std::vector<const SubmissionRecord*> all = counting(backend, model, {});
  return all.empty() ? nullptr : all.back();
}

const SubmissionRecord* TeamHistory::latest_from_tree(const std::string& backend, const std::string& model) const {
  std::vector<const SubmissionRecord*> all = counting(backend, model, {});
  std::erase_if(all, [](const SubmissionRecord* one) { return one->is_upload(); });
  return all.empty() ? nullptr : all.back();
}

bool TeamHistory::has_file(const SourceFacts& source, const std::string& backend, const std::string& model,
                           const ContestTimes& times) const {
  const std::vector<const SubmissionRecord*> all = counting(backend, model, times);
  for (const SubmissionRecord* submission : std::views::reverse(all)) {
    if (same_source(submission->source, source)) return true;
    if (!submission->is_upload()) break;
  }
  return false;
}

}  // namespace opjudge
