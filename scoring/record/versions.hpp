// A team's versions of an entry on one model of device, and how they have done against each other.
#pragma once

#include <map>
#include <optional>
#include <tuple>

#include "scoring/ranking/ranking_rules.hpp"
#include "scoring/record/history.hpp"

namespace opjudge {

using Judgings = std::vector<const JudgingSummary*>;

// A submission with its judgings. The same source sent twice in a row, as when two machines that scored one tree
// are merged, is one version.
struct Version {
  std::size_t number = 0;  // in order of arrival
  const SubmissionRecord* submission = nullptr;
  Judgings judgings;  // in order of time

  // Null if none is wanted.
  template <class Wanted>
  const JudgingSummary* last(Wanted wanted) const {
    const auto found = std::find_if(judgings.rbegin(), judgings.rend(), [&](auto* one) { return wanted(*one); });
    return found == judgings.rend() ? nullptr : *found;
  }
  const JudgingSummary* result_under(const std::string& conditions) const;
  const JudgingSummary* accepted_under(const std::string& rules) const;
};

class Versions {
 public:
  // `submissions` are some of the history's, in order.
  Versions(const TeamHistory& history, const std::vector<const SubmissionRecord*>& submissions,
           const std::string& device);

  const std::vector<Version>& all() const { return versions_; }  // in order of arrival

  bool is_sent_again_later(const Version& version) const;
  // Whether `winner` was at least as good as `loser` under rules that both were accepted under.
  bool has_beaten(const Version& winner, const Version& loser, const std::string& rules, Points points) const;

  struct ChallengeResult {
    const Version* winner = nullptr;
    const Version* loser = nullptr;
    const JudgingSummary* judging = nullptr;  // of the challenger
  };
  // For each two versions that have met in a challenge under those rules, the last time that they did.
  std::vector<ChallengeResult> challenges_under(const std::string& rules) const;

 private:
  // Two versions under one set of rules, whichever of them was the challenger.
  struct Pairing {
    std::string rules;
    std::size_t earlier_version = 0;
    std::size_t later_version = 0;

    friend auto operator<=>(const Pairing&, const Pairing&) = default;
  };

  static Pairing pairing_of(const std::string& rules, const Version& one, const Version& other);
  void find_challenges();

  std::vector<Version> versions_;
  std::map<std::string, const Version*> latest_by_source_;
  std::map<Pairing, ChallengeResult> challenges_;
};

// The times that judgings are held against to find their points: for each variant, the least among a field.
class PointsScale {
 public:
  PointsScale(const Judgings& field, Points points);

  // In proportion to the points that it would earn. The field must have times for its variants.
  double points_of(const JudgingSummary& judging) const;

 private:
  std::map<std::string, double> by_variant_;
};

}  // namespace opjudge
