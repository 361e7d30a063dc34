// All that a results folder has recorded of one team and one operator.
#include "scoring/record/history.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "base/sha256.hpp"

namespace opjudge {
namespace {

std::string extension_of(const SourceFacts& source) {
  return lowercase(std::string_view(source.file).substr(std::min(source.file.rfind('.'), source.file.size())));
}

double geometric_mean(const std::vector<CaseResult>& cases, double CaseResult::* time) {
  double logarithms = 0;
  for (const CaseResult& result : cases) logarithms += std::log(result.*time);
  return cases.empty() ? 0 : std::exp(logarithms / static_cast<double>(cases.size()));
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

bool JudgingSummary::is_same_judging(const JudgingSummary& other) const {
  return judged_at == other.judged_at && seed == other.seed && device == other.device &&
         same_source(submission.source, other.submission.source);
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
      .ruling = entry.ruling,
      .seconds = entry.seconds,
      .challenge = entry.challenge};
  // A file that could not be read has no hash.
  if (entry.source.sha256.empty() && entry.ruling.verdict == Verdict::compile_error)
    summary.submission.refusal = entry.ruling.reason;
  for (const VariantResult& variant : entry.variants) {
    summary.variants.push_back({variant.variant, variant.ruling.verdict, variant.left_out,
                                geometric_mean(variant.cases, &CaseResult::time_us),
                                geometric_mean(variant.cases, &CaseResult::floor_us),
                                geometric_mean(variant.cases, &CaseResult::reference_us)});
  }
  return summary;
}

bool same_source(const SourceFacts& a, const SourceFacts& b) {
  return a.digest == b.digest && (!a.digest.empty() || a.sha256 == b.sha256) && extension_of(a) == extension_of(b);
}

bool is_judging_of(const JudgingSummary& judging, const SubmissionRecord& submission) {
  return judging.submission.submitted_at == submission.submitted_at &&
         same_source(judging.submission.source, submission.source);
}

void TeamHistory::complete() {
  std::ranges::sort(judgings, {}, [](const JudgingSummary& one) { return std::tie(one.judged_at, one.seed); });
  date_submissions(judgings);
  for (const JudgingSummary& judging : judgings) {
    const auto known =
        std::ranges::find_if(submissions, [&](const SubmissionRecord& one) { return is_judging_of(judging, one); });
    if (known == submissions.end()) {
      submissions.push_back(judging.submission);
    } else if (!contains(known->backends, judging.backend())) {
      known->backends.push_back(judging.backend());
    }
  }
  std::ranges::sort(submissions, {}, [](const SubmissionRecord& one) {
    return std::tie(one.submitted_at, one.withdrawal, one.source.digest, one.source.file);
  });
}

const SubmissionRecord* TeamHistory::latest_for(const std::string& backend, const std::string& model) const {
  const auto latest = std::find_if(submissions.rbegin(), submissions.rend(),
                                   [&](const SubmissionRecord& one) { return one.is_for(backend, model); });
  return latest == submissions.rend() || latest->withdrawal ? nullptr : &*latest;
}

void TeamHistory::forget_after(const std::string& timestamp) {
  std::erase_if(submissions, [&](const SubmissionRecord& one) { return one.submitted_at > timestamp; });
  std::erase_if(judgings, [&](const JudgingSummary& one) { return one.submission.submitted_at > timestamp; });
}

Strings TeamHistory::devices() const {
  Strings names;
  for (const JudgingSummary& judging : judgings) {
    if (!contains(names, judging.device)) names.push_back(judging.device);
  }
  return names;
}

}  // namespace opjudge
