// A team's versions of an entry on one model of device, and how they have done against each other.
#include "scoring/record/versions.hpp"

#include <algorithm>

namespace opjudge {

const JudgingSummary* Version::result_under(const std::string& conditions) const {
  return last(
      [&](const JudgingSummary& one) { return one.conditions == conditions && is_result(one.status.verdict); });
}

const JudgingSummary* Version::accepted_under(const std::string& rules) const {
  return last([&](const JudgingSummary& one) { return one.rules == rules && one.status.accepted(); });
}

Versions::Versions(const TeamHistory& history, const std::vector<const SubmissionRecord*>& submissions,
                   const std::string& device) {
  for (const SubmissionRecord* submission : submissions) {
    if (versions_.empty() || !same_source(versions_.back().submission->source, submission->source))
      versions_.push_back({.number = versions_.size()});
    Version& version = versions_.back();
    version.submission = submission;
    for (const JudgingSummary* judging : history.judgings_of(*submission)) {
      if (judging->device == device) version.judgings.push_back(judging);
    }
  }
  for (Version& version : versions_) {
    std::ranges::sort(version.judgings, is_judged_earlier);
    latest_by_source_[source_key(version.submission->source)] = &version;
  }
  find_challenges();
}

Versions::Pairing Versions::pairing_of(const std::string& rules, const Version& one, const Version& other) {
  return {rules, std::min(one.number, other.number), std::max(one.number, other.number)};
}

void Versions::find_challenges() {
  std::map<std::string_view, const Version*> by_arrival;
  for (const Version& version : versions_) {
    for (const JudgingSummary* judging : version.judgings) by_arrival[judging->submission.submitted_at] = &version;
  }
  for (const Version& challenger : versions_) {
    for (const JudgingSummary* judging : challenger.judgings) {
      const auto kept = by_arrival.find(judging->challenge.kept);
      if (judging->challenge.empty() || kept == by_arrival.end() || kept->second == &challenger) continue;
      ChallengeResult& challenge = challenges_[pairing_of(judging->rules, challenger, *kept->second)];
      if (challenge.judging != nullptr && is_judged_earlier(judging, challenge.judging)) continue;
      challenge = {.winner = kept->second, .loser = &challenger, .judging = judging};
      if (judging->challenge.won) std::swap(challenge.winner, challenge.loser);
    }
  }
}

bool Versions::is_sent_again_later(const Version& version) const {
  return latest_by_source_.at(source_key(version.submission->source)) != &version;
}

// A challenge decides. Without one, the times of their own judgings do.
bool Versions::has_beaten(const Version& winner, const Version& loser, const std::string& rules,
                          Points points) const {
  const JudgingSummary* of_winner = winner.accepted_under(rules);
  const JudgingSummary* of_loser = loser.accepted_under(rules);
  if (of_winner == nullptr || of_loser == nullptr) return false;
  const auto challenge = challenges_.find(pairing_of(rules, winner, loser));
  if (challenge != challenges_.end()) return challenge->second.winner == &winner;
  const PointsScale scale({of_winner, of_loser}, points);
  return scale.points_of(*of_winner) >= scale.points_of(*of_loser);
}

std::vector<Versions::ChallengeResult> Versions::challenges_under(const std::string& rules) const {
  std::vector<ChallengeResult> found;
  for (const auto& [pairing, challenge] : challenges_) {
    if (challenge.judging->rules == rules) found.push_back(challenge);
  }
  return found;
}

PointsScale::PointsScale(const Judgings& field, Points points) {
  for (const JudgingSummary* judging : field) {
    for (const VariantSummary& variant : judging->variants) {
      if (variant.time_us == 0) continue;
      double time = variant.floor_us;
      if (points == Points::best) time = variant.time_us;
      if (points == Points::reference && variant.reference_us > 0) time = variant.reference_us;
      double& least = by_variant_.try_emplace(variant.variant, time).first->second;
      least = std::min(least, time);
    }
  }
}

double PointsScale::points_of(const JudgingSummary& judging) const {
  double total = 0;
  for (const VariantSummary& variant : judging.variants) {
    if (variant.time_us > 0) total += by_variant_.at(variant.variant) / variant.time_us;
  }
  return total;
}

}  // namespace opjudge
