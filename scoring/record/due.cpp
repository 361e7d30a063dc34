// What must be judged next.
#include "scoring/record/due.hpp"

#include <algorithm>
#include <array>
#include <ranges>
#include <set>
#include <span>

#include "scoring/record/standing.hpp"

namespace opjudge {
namespace {

bool lacks_a_variant(const JudgingSummary& judging, const Requirements& required) {
  return std::ranges::any_of(judging.variants, [&](const VariantSummary& variant) {
    return variant.left_out && (required.variants.empty() || contains(required.variants, variant.variant));
  });
}

// Empty if the version has a current judging.
std::optional<Why> why_due(const Version& version, const Requirements& required, const StoredRules& rules) {
  if (version.judgings.empty()) return Why::source_changed;
  const JudgingSummary* judging = version.result_under(required.conditions);
  if (judging == nullptr)
    judging = version.last([&](const JudgingSummary& one) { return one.conditions == required.conditions; });
  if (judging == nullptr && version.judgings.back()->rules != required.rules) return Why::rules_changed;
  if (judging == nullptr || !rules.sets_conditions_of(*judging)) return Why::conditions_changed;
  if (required.fingerprint && judging->fingerprint != required.fingerprint(*version.submission))
    return Why::conditions_changed;
  if (judging->has_judge_error()) return Why::judge_failed;
  if (judging->asked_again) return Why::asked_for;
  if (judging->doubted) return Why::doubted;
  if (!required.seed.empty() && required.seed != judging->seed) return Why::another_seed;
  if (lacks_a_variant(*judging, required)) return Why::variant_left_out;
  return std::nullopt;
}

// Whether judging the version could not change what stands. `current` are accepted, and not due.
bool is_outclassed(const Version& version, const std::vector<const Version*>& current, const Versions& versions,
                   const Requirements& required, Points points) {
  if (versions.is_sent_again_later(version)) return true;
  return std::ranges::any_of(version.judgings, [&](const JudgingSummary* judging) {
    if (judging != version.accepted_under(judging->rules)) return false;
    if (judging->doubted || lacks_a_variant(*judging, required)) return false;
    return std::ranges::any_of(current, [&](const Version* other) {
      return versions.has_beaten(*other, version, judging->rules, points);
    });
  });
}

double last_points(const Version& version) {
  const JudgingSummary* accepted = version.last([](const JudgingSummary& one) { return one.status.accepted(); });
  return accepted == nullptr ? 0 : PointsScale({accepted}, Points::floor).points_of(*accepted);
}

// A version that has no current judging.
struct Candidate {
  const Version* version = nullptr;
  DueSubmission due;
  bool leads = false;  // its result under today's conditions is the one that would stand
  double last_points = 0;
};

// On that back end, or with none given on any. The note that there was no device is no verdict.
bool has_verdict(const TeamHistory& history, const SubmissionRecord& submission, const std::string& backend = "") {
  return std::ranges::any_of(history.judgings_of(submission), [&](const JudgingSummary* one) {
    return one->had_device && one->status.verdict != Verdict::judge_error &&
           (backend.empty() || one->backend() == backend);
  });
}

DueSubmission owed_a_verdict(const TeamHistory& history, const SubmissionRecord& upload) {
  const bool has_failed = std::ranges::any_of(history.judgings_of(upload), &JudgingSummary::has_judge_error);
  return {
      .submission = &upload, .why = has_failed ? Why::judge_failed : Why::first_submission, .is_new_upload = true};
}

// A team that sends its latest files again must get today's verdict, also if another version stands.
std::vector<DueSubmission> due_for_latest_upload(const TeamHistory& history, const Requirements& required,
                                                 const StoredRules& rules) {
  const std::vector<const SubmissionRecord*> counting =
      history.counting(required.backend, required.device, rules.times);
  if (counting.empty() || !counting.back()->is_upload()) return {};
  const Versions latest(history, {counting.back()}, required.device);
  const Version& version = latest.all().front();
  const std::optional<Why> why = why_due(version, required, rules);
  if (!why) return {};
  return {{version.submission, *why, version.result_under(required.conditions)}};
}

}  // namespace

std::vector<DueSubmission> due_for_board(const TeamHistory& history, const Requirements& required,
                                         const StoredRules& rules, const std::string& until) {
  const Versions versions(history, history.counting(required.backend, required.device, rules.times, until),
                          required.device);
  if (versions.all().empty()) return {};
  const Keep keep = keep_for(history, rules);
  const Points points = rules.ranking.points;
  const JudgingSummary* leading =
      leading_judging(versions, rules.ranking.contest_rules(history.operator_name, required.backend));
  const JudgingSummary* would_stand = chosen_result(versions, required.conditions, keep, points);

  // Under `keep: latest` no earlier version can stand, but any may earn the grade.
  const bool is_graded = history.team != reference_team && rules.is_assignment(history.operator_name);
  const std::span<const Version> all(versions.all());
  const std::span<const Version> may_stand = keep == Keep::latest && !is_graded ? all.last(1) : all;
  std::vector<Candidate> candidates;
  std::vector<const Version*> current;
  for (const Version& version : may_stand) {
    const JudgingSummary* result = version.result_under(required.conditions);
    const bool leads = result != nullptr && result == would_stand;
    std::optional<Why> why = why_due(version, required, rules);
    if (!why && result != nullptr && result->status.accepted()) current.push_back(&version);
    // The conditions have changed and changed back. One more judging makes them the team's present ones again.
    if (!why && leads && leading->conditions != required.conditions) why = Why::conditions_changed;
    if (!why) continue;
    const bool is_unjudged_upload = version.judgings.empty() && version.submission->is_upload();
    if (leading == nullptr || is_unjudged_upload) why = Why::first_submission;
    candidates.push_back({&version, {version.submission, *why, result}, leads, last_points(version)});
  }

  if (keep == Keep::best && !is_graded) {
    std::erase_if(candidates, [&](const Candidate& one) {
      return !one.leads && is_outclassed(*one.version, current, versions, required, points);
    });
  }
  const auto best_then_latest = [](const Candidate& one) {
    return std::pair(one.last_points, one.version->number);
  };
  std::ranges::sort(candidates, std::greater(), best_then_latest);
  std::vector<DueSubmission> due(candidates.size());
  std::ranges::transform(candidates, due.begin(), &Candidate::due);
  return due;
}

std::vector<DueSubmission> due_submissions(const TeamHistory& history, const Requirements& required,
                                           const StoredRules& rules) {
  std::vector<DueSubmission> due;
  std::set<const SubmissionRecord*> listed;
  const auto add = [&](const std::vector<DueSubmission>& more) {
    std::ranges::copy_if(more, std::back_inserter(due),
                         [&](const DueSubmission& one) { return listed.insert(one.submission).second; });
  };
  for (const SubmissionRecord& submission : history.submissions) {
    if (submission.is_upload() && submission.deleted_at.empty() &&
        submission.is_for(required.backend, required.device) && !has_verdict(history, submission, required.backend))
      add({owed_a_verdict(history, submission)});
  }
  add(due_for_board(history, required, rules));
  if (!rules.times.freeze.empty()) add(due_for_board(history, required, rules, rules.times.freeze));
  add(due_for_latest_upload(history, required, rules));
  return due;
}

std::vector<DueSubmission> due_tests(const TeamHistory& history, const std::string& backend) {
  std::vector<DueSubmission> due;
  for (const SubmissionRecord& test : history.submissions) {
    if (contains(test.backends, backend) && test.deleted_at.empty() && !has_verdict(history, test))
      due.push_back(owed_a_verdict(history, test));
  }
  return due;
}

std::string describe(Why why) {
  constexpr std::array texts{"new",
                             "its source changed",
                             "the cases, rules or method changed",
                             "the limits, the checks or the toolchain changed",
                             "the judge failed last time",
                             "its measurement is out of date",
                             "asked for",
                             "another seed",
                             "a variant was left out"};
  return texts.at(static_cast<std::size_t>(why));
}

}  // namespace opjudge
