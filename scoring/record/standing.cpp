// Which judging stands, and what must be judged next.
#include "scoring/record/standing.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <ranges>
#include <tuple>

namespace opjudge {
namespace {

using Judgings = std::vector<const JudgingSummary*>;

// A submission with its judgings on one device. The same source sent twice in a row, as when two machines that
// scored one tree are merged, is one version.
struct Version {
  const SubmissionRecord* submission;
  Judgings judgings;  // in order of time

  template <class Wanted>
  const JudgingSummary* last(Wanted wanted) const {
    const auto found = std::find_if(judgings.rbegin(), judgings.rend(), [&](auto* one) { return wanted(*one); });
    return found == judgings.rend() ? nullptr : *found;
  }
  const JudgingSummary* result_under(const std::string& conditions) const {
    return last(
        [&](const JudgingSummary& one) { return one.conditions == conditions && is_result(one.ruling.verdict); });
  }
};

std::vector<Version> versions_on(const TeamHistory& history, const std::string& backend,
                                 const std::string& device) {
  std::vector<Version> versions;
  for (const SubmissionRecord& submission : history.submissions) {
    if (!submission.is_for(backend, device)) continue;
    if (submission.withdrawal) {
      versions.clear();
      continue;
    }
    if (versions.empty() || !same_source(versions.back().submission->source, submission.source))
      versions.emplace_back();
    versions.back().submission = &submission;
    for (const JudgingSummary& judging : history.judgings) {
      if (judging.device == device && is_judging_of(judging, submission))
        versions.back().judgings.push_back(&judging);
    }
  }
  for (Version& version : versions) std::ranges::sort(version.judgings);  // the history has them in order of time
  return versions;
}

const VariantSummary* timed_variant(const JudgingSummary& judging, const std::string& name) {
  const auto found = std::ranges::find(judging.variants, name, &VariantSummary::variant);
  return found != judging.variants.end() && found->time_us > 0 ? &*found : nullptr;
}

// The last time that the two met in alternation under those rules; empty if they have not.
std::optional<bool> has_won_challenge(const Version& version, const Version& other, const std::string& rules) {
  const auto challenge = [&](const Version& challenger, const Version& kept) {
    return challenger.last([&](const JudgingSummary& one) {
      return !one.challenge.empty() && one.rules == rules && kept.last([&](const JudgingSummary& of_kept) {
        return of_kept.submission.submitted_at == one.challenge.kept;
      }) != nullptr;
    });
  };
  const JudgingSummary* own = challenge(version, other);
  const JudgingSummary* theirs = challenge(other, version);
  if (own != nullptr && (theirs == nullptr || own > theirs)) return own->challenge.won;
  return theirs != nullptr ? std::optional(!theirs->challenge.won) : std::nullopt;
}

// Where there was no challenge, the same code takes its own place, or `best` would keep the luckiest measurement. A
// version that differs only in comments and white space does too, unless that difference has broken it.
bool takes_the_place_of(const JudgingSummary& later, const JudgingSummary& earlier) {
  const SourceFacts& a = later.submission.source;
  const SourceFacts& b = earlier.submission.source;
  return same_source(a, b) || (!a.likeness.empty() && a.likeness == b.likeness &&
                               std::ranges::all_of(earlier.variants, [&](const VariantSummary& variant) {
                                 return variant.time_us == 0 || timed_variant(later, variant.variant) != nullptr;
                               }));
}

const JudgingSummary* choose(const std::vector<Version>& versions, const std::string& conditions,
                             const StoredRules& rules, Keep keep) {
  std::vector<std::pair<const Version*, const JudgingSummary*>> results;  // the latest first, so that it wins a tie
  for (const Version& version : std::views::reverse(versions)) {
    if (const JudgingSummary* result = version.result_under(conditions)) results.emplace_back(&version, result);
  }
  if (results.empty()) return nullptr;
  if (keep == Keep::latest) return results.front().second;
  const auto has_lost = [&](const auto& one) {
    return std::ranges::any_of(results, [&](const auto& other) {
      return other.first != one.first && other.second->ruling.accepted() &&
             has_won_challenge(*other.first, *one.first, one.second->rules).value_or(false);
    });
  };
  // Challenges under changing conditions can go round in a circle.
  const bool any_unbeaten = std::ranges::any_of(
      results, [&](const auto& one) { return one.second->ruling.accepted() && !has_lost(one); });
  Judgings field;
  for (const auto& one : results) {
    const auto replaces_it = [&](const JudgingSummary* later) { return takes_the_place_of(*later, *one.second); };
    if (!(any_unbeaten && has_lost(one)) && std::ranges::none_of(field, replaces_it)) field.push_back(one.second);
  }
  return *std::ranges::max_element(
      field, {}, [&](const JudgingSummary* one) { return merit(*one, field, rules.ranking.points); });
}

Keep keep_for(const TeamHistory& history, const StoredRules& rules) {
  return history.team == reference_team ? Keep::latest : rules.keep;
}

// A result before a failure of the judge's, then one under today's contest file, then the latest.
const JudgingSummary* most_recent(const std::vector<Version>& versions, const std::string& contest_rules) {
  const auto priority = [&](const JudgingSummary* one) {
    return std::tuple(is_result(one->ruling.verdict), !contest_rules.empty() && one->contest_rules == contest_rules,
                      one);
  };
  const JudgingSummary* found = nullptr;
  for (const Version& version : versions) {
    for (const JudgingSummary* one : version.judgings) {
      if (found == nullptr || priority(one) > priority(found)) found = one;
    }
  }
  return found;
}

bool lacks_a_variant(const JudgingSummary& judging, const Demand& demand) {
  return std::ranges::any_of(judging.variants, [&](const VariantSummary& variant) {
    return variant.left_out && (demand.variants.empty() || contains(demand.variants, variant.variant));
  });
}

// Empty if the version has a current judging.
std::optional<Why> why_due(const Version& version, const Demand& demand, bool is_first) {
  if (version.judgings.empty()) return is_first ? Why::first_submission : Why::source_changed;
  const JudgingSummary* judging = version.result_under(demand.conditions);
  if (judging == nullptr)
    judging = version.last([&](const JudgingSummary& one) { return one.conditions == demand.conditions; });
  if (judging == nullptr)
    return version.judgings.back()->rules != demand.rules ? Why::rules_changed : Why::conditions_changed;
  if (judging->fingerprint != demand.fingerprint(*version.submission)) return Why::conditions_changed;
  if (std::ranges::count(judging->variants, Verdict::judge_error, &VariantSummary::verdict) > 0)
    return Why::judge_failed;
  if (judging->judged_at < demand.stale_before) return Why::asked_for;
  if (judging->doubted) return Why::doubted;
  if (!demand.seed.empty() && demand.seed != judging->seed) return Why::another_seed;
  return lacks_a_variant(*judging, demand) ? std::optional(Why::variant_left_out) : std::nullopt;
}

// Whether `winner` was at least as good as `loser` under some rules that both were accepted under.
bool has_beaten(const Version& winner, const Version& loser, const Demand& demand, Points points) {
  return std::ranges::any_of(loser.judgings, [&](const JudgingSummary* any) {
    const auto comparable = [&](const JudgingSummary& one) {
      return one.rules == any->rules && one.ruling.accepted();
    };
    const Judgings pair{winner.last(comparable), loser.last(comparable)};
    return pair[0] != nullptr && pair[1] != nullptr && !pair[1]->doubted && !lacks_a_variant(*pair[1], demand) &&
           has_won_challenge(winner, loser, any->rules)
               .value_or(merit(*pair[0], pair, points) >= merit(*pair[1], pair, points));
  });
}

// Whether judging versions[index] could not change what stands.
bool is_outclassed(const std::vector<Version>& versions, std::size_t index, const Demand& demand, Points points) {
  const Version& version = versions[index];
  for (std::size_t i = 0; i < versions.size(); ++i) {
    const Version& other = versions[i];
    if (i > index && same_source(other.submission->source, version.submission->source)) return true;
    const JudgingSummary* result = other.result_under(demand.conditions);
    if (result != nullptr && result->ruling.accepted() && !why_due(other, demand, false) &&
        has_beaten(other, version, demand, points))
      return true;
  }
  return false;
}

double last_merit(const Version& version) {
  const JudgingSummary* accepted = version.last([](const JudgingSummary& one) { return one.ruling.accepted(); });
  return accepted == nullptr ? 0 : merit(*accepted, {accepted}, Points::floor);
}

}  // namespace

double merit(const JudgingSummary& judging, const Judgings& field, Points points) {
  double total = 0;
  for (const VariantSummary& variant : judging.variants) {
    if (variant.time_us == 0) continue;
    double par = INFINITY;
    for (const JudgingSummary* other : field) {
      const VariantSummary* same = timed_variant(*other, variant.variant);
      if (same == nullptr) continue;
      const bool by_reference = points == Points::reference && same->reference_us > 0;
      par = std::min(par, points == Points::best ? same->time_us
                          : by_reference         ? same->reference_us
                                                 : same->floor_us);
    }
    total += par / variant.time_us;
  }
  return total;
}

const JudgingSummary* standing_judging(const TeamHistory& history, const std::string& device,
                                       const StoredRules& rules) {
  const auto any = std::ranges::find(history.judgings, device, &JudgingSummary::device);
  if (any == history.judgings.end()) return nullptr;
  const std::string& backend = any->backend();
  // The note that there was no device gives way to a judging on one.
  if (!any->had_device && std::ranges::any_of(history.judgings, [&](const JudgingSummary& one) {
        return one.had_device && one.backend() == backend;
      }))
    return nullptr;
  const std::vector<Version> versions = versions_on(history, backend, device);
  const JudgingSummary* recent = most_recent(versions, rules.ranking.contest_rules(history.operator_name, backend));
  if (recent == nullptr || !is_result(recent->ruling.verdict)) return recent;
  return choose(versions, recent->conditions, rules, keep_for(history, rules));
}

std::vector<DueSubmission> due_submissions(const TeamHistory& history, const Demand& demand,
                                           const StoredRules& rules) {
  const std::vector<Version> versions = versions_on(history, demand.backend, demand.device);
  const Keep keep = keep_for(history, rules);
  const JudgingSummary* standing = standing_judging(history, demand.device, rules);
  const JudgingSummary* would_stand = choose(versions, demand.conditions, rules, keep);
  std::vector<std::pair<double, DueSubmission>> due;
  const std::size_t first = keep == Keep::best || versions.empty() ? 0 : versions.size() - 1;
  for (std::size_t i = versions.size(); i-- > first;) {
    const JudgingSummary* result = versions[i].result_under(demand.conditions);
    const bool leads = result != nullptr && result == would_stand;
    std::optional<Why> why = why_due(versions[i], demand, standing == nullptr);
    // The conditions have changed and changed back. One more judging makes them the team's latest again.
    if (!why && leads && standing != would_stand) why = Why::conditions_changed;
    if (why && (leads || keep == Keep::latest || !is_outclassed(versions, i, demand, rules.ranking.points)))
      due.push_back({last_merit(versions[i]), {versions[i].submission, *why, result}});
  }
  std::ranges::stable_sort(due, std::greater(), [](const auto& one) { return one.first; });
  std::vector<DueSubmission> ordered(due.size());
  std::ranges::transform(due, ordered.begin(), [](const auto& one) { return one.second; });
  return ordered;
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
