// Which judging stands.
#include "scoring/record/standing.hpp"

#include <algorithm>
#include <ranges>
#include <set>

namespace opjudge {
namespace {

bool has_time_for(const JudgingSummary& judging, const std::string& variant) {
  const auto found = std::ranges::find(judging.variants, variant, &VariantSummary::variant);
  return found != judging.variants.end() && found->time_us > 0;
}

// The same code takes its own place, or `best` would keep the luckiest measurement. A version that differs only in
// comments and white space does too, unless that difference has broken it.
class LaterVersions {
 public:
  void add(const JudgingSummary& judging) {
    sources_.insert(source_key(judging.submission.source));
    by_code_[code_key(judging.submission.source)].push_back(&judging);
  }

  bool take_the_place_of(const JudgingSummary& earlier) const {
    const SourceFacts& source = earlier.submission.source;
    if (sources_.contains(source_key(source))) return true;
    const auto alike = by_code_.find(code_key(source));
    if (alike == by_code_.end()) return false;
    return std::ranges::any_of(alike->second, [&](const JudgingSummary* later) {
      return std::ranges::all_of(earlier.variants, [&](const VariantSummary& variant) {
        return variant.time_us == 0 || has_time_for(*later, variant.variant);
      });
    });
  }

 private:
  std::set<std::string> sources_;
  std::map<std::string, Judgings> by_code_;
};

// Those that have lost a challenge to a version that is accepted under the conditions. None if that is all that
// are accepted, since challenges under changing conditions can go round in a circle.
std::set<const Version*> losers_of_challenges(const Versions& versions, const JudgingSummary& any_result) {
  const auto is_accepted = [&](const Version& version) {
    const JudgingSummary* result = version.result_under(any_result.conditions);
    return result != nullptr && result->status.accepted();
  };
  std::set<const Version*> losers;
  for (const Versions::ChallengeResult& challenge : versions.challenges_under(any_result.rules)) {
    if (is_accepted(*challenge.winner)) losers.insert(challenge.loser);
  }
  const bool any_unbeaten = std::ranges::any_of(
      versions.all(), [&](const Version& version) { return is_accepted(version) && !losers.contains(&version); });
  return any_unbeaten ? losers : std::set<const Version*>{};
}

const JudgingSummary* best_result(const Versions& versions, const JudgingSummary& any_result, Points points) {
  const std::set<const Version*> losers = losers_of_challenges(versions, any_result);
  Judgings field;  // the latest first, so that it wins a tie
  LaterVersions later;
  for (const Version& version : std::views::reverse(versions.all())) {
    const JudgingSummary* result = version.result_under(any_result.conditions);
    if (result == nullptr || losers.contains(&version)) continue;
    if (later.take_the_place_of(*result)) continue;
    field.push_back(result);
    later.add(*result);
  }
  const PointsScale scale(field, points);
  return *std::ranges::max_element(field, {}, [&](const JudgingSummary* one) { return scale.points_of(*one); });
}

// Under `keep: best`, after a change of limits or checks. Until a version has been judged again, its earlier times
// are still on the same board, and it keeps its place unless one that has been judged is known to be better. Null
// if no version is in that state.
const JudgingSummary* best_not_yet_judged_again(const Versions& versions, const JudgingSummary& leading,
                                                Points points) {
  std::vector<const Version*> accepted;
  std::vector<const Version*> not_yet_judged;
  for (const Version& version : versions.all()) {
    if (const JudgingSummary* result = version.result_under(leading.conditions)) {
      if (result->status.accepted()) accepted.push_back(&version);
      continue;
    }
    const JudgingSummary* last =
        version.last([](const JudgingSummary& one) { return is_result(one.status.verdict); });
    if (last != nullptr && last == version.accepted_under(leading.rules) && !versions.is_sent_again_later(version))
      not_yet_judged.push_back(&version);
  }
  const Version* best = nullptr;
  for (const Version* version : not_yet_judged) {
    const auto beats_it = [&](const Version* other) {
      return versions.has_beaten(*other, *version, leading.rules, points);
    };
    if (std::ranges::any_of(accepted, beats_it)) continue;
    if (best == nullptr || !beats_it(best)) best = version;
  }
  return best != nullptr ? best->accepted_under(leading.rules) : nullptr;
}

}  // namespace

Keep keep_for(const TeamHistory& history, const StoredRules& rules) {
  return history.team == reference_team ? Keep::latest : rules.keep;
}

const JudgingSummary* leading_judging(const Versions& versions, const std::string& contest_rules) {
  // In this order: a result before a failure of the judge's, one under today's contest file, the latest. The seed
  // only makes the order the same on every machine.
  const auto precedence = [&](const JudgingSummary* one) {
    const bool is_under_todays_file = !contest_rules.empty() && one->contest_rules == contest_rules;
    return std::make_tuple(is_result(one->status.verdict), is_under_todays_file, std::cref(one->judged_at),
                           std::cref(one->seed));
  };
  const JudgingSummary* leading = nullptr;
  for (const Version& version : versions.all()) {
    for (const JudgingSummary* one : version.judgings) {
      if (leading == nullptr || precedence(one) > precedence(leading)) leading = one;
    }
  }
  return leading;
}

const JudgingSummary* chosen_result(const Versions& versions, const std::string& conditions, Keep keep,
                                    Points points) {
  for (const Version& version : std::views::reverse(versions.all())) {
    const JudgingSummary* latest = version.result_under(conditions);
    if (latest == nullptr) continue;
    return keep == Keep::latest ? latest : best_result(versions, *latest, points);
  }
  return nullptr;
}

const JudgingSummary* standing_judging(const TeamHistory& history, const std::string& device,
                                       const StoredRules& rules, const std::string& until) {
  const auto any = std::ranges::find(history.judgings, device, &JudgingSummary::device);
  if (any == history.judgings.end()) return nullptr;
  const std::string& backend = any->backend();
  // The note that there was no device gives way to a judging on one.
  if (!any->had_device && !history.models_of(backend).empty()) return nullptr;

  const Versions versions(history, history.counting(backend, device, rules.times, until), device);
  const JudgingSummary* leading =
      leading_judging(versions, rules.ranking.contest_rules(history.operator_name, backend));
  if (leading == nullptr || !is_result(leading->status.verdict)) return leading;
  const Keep keep = keep_for(history, rules);
  const Points points = rules.ranking.points;
  if (keep == Keep::best) {
    if (const JudgingSummary* held_over = best_not_yet_judged_again(versions, *leading, points)) return held_over;
  }
  return chosen_result(versions, leading->conditions, keep, points);
}

}  // namespace opjudge
