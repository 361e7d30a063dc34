// All that a results folder has recorded of one team and one operator. Nothing in it is ever changed or removed.
#pragma once

#include <string>
#include <vector>

#include "scoring/entry/entry.hpp"

namespace opjudge {

// clang-format off

// One version of a team's files for an operator, with the time at which it arrived.
struct SubmissionRecord {
  std::string team;
  std::string operator_name;
  std::string submitted_at;
  Strings backends;        // on which it takes the place of the team's earlier submission
  SourceFacts source;
  std::string refusal;     // why its text could not be read; empty if it could
  bool withdrawal = false; // then it has no source, and the earlier submissions no longer count on its back ends
  std::string device;      // the only model that it is for, in a final; otherwise empty

  bool is_for(const std::string& backend, const std::string& model) const;
  std::string id() const;
};

constexpr auto fields_of(const SubmissionRecord* /*record*/) {
  return std::tuple(Field{"team", &SubmissionRecord::team},
                    Field{"operator", &SubmissionRecord::operator_name},
                    Field{"submitted_at", &SubmissionRecord::submitted_at},
                    Field{"refusal", &SubmissionRecord::refusal, Presence::unless_empty},
                    Field{"withdrawal", &SubmissionRecord::withdrawal, Presence::unless_empty},
                    Field{"device", &SubmissionRecord::device, Presence::unless_empty},
                    Field{"backends", &SubmissionRecord::backends},
                    Field{"source", &SubmissionRecord::source});
}

// The times are geometric means over the ranked cases, and 0 where there are none.
struct VariantSummary {
  std::string variant;
  Verdict verdict = Verdict::accepted;
  bool left_out = false;
  double time_us = 0;
  double floor_us = 0;
  double reference_us = 0;
};

constexpr auto fields_of(const VariantSummary* /*record*/) {
  return std::tuple(Field{"variant", &VariantSummary::variant},
                    Field{"verdict", &VariantSummary::verdict},
                    Field{"left_out", &VariantSummary::left_out},
                    Field{"time_us", &VariantSummary::time_us},
                    Field{"floor_us", &VariantSummary::floor_us},
                    Field{"reference_us", &VariantSummary::reference_us});
}

// As much of a judging as it takes to decide what stands. Twenty thousand whole entries would not fit in memory.
struct JudgingSummary {
  SubmissionRecord submission;  // with the one back end that it was judged on
  bool of_first_release = false;  // which recorded no submissions
  std::string device;
  bool had_device = true;
  std::string judged_at;
  std::string seed;
  std::string rules;
  std::string contest_rules;
  std::string conditions;
  std::string fingerprint;
  Ruling ruling;
  std::vector<VariantSummary> variants;
  double seconds = 0;
  std::string file;          // from the results folder
  std::string file_sha256;
  Challenge challenge;
  bool drifted = false;      // the device did, around that time
  bool doubted = false;      // and so it is due again, unless it was the second attempt already

  const std::string& backend() const { return submission.backends.front(); }
  bool is_same_judging(const JudgingSummary& other) const;
};

constexpr auto fields_of(const JudgingSummary* /*record*/) {
  return std::tuple(Field{"submission", &JudgingSummary::submission},
                    Field{"of_first_release", &JudgingSummary::of_first_release},
                    Field{"device", &JudgingSummary::device},
                    Field{"had_device", &JudgingSummary::had_device},
                    Field{"judged_at", &JudgingSummary::judged_at},
                    Field{"seed", &JudgingSummary::seed},
                    Field{"rules", &JudgingSummary::rules},
                    Field{"contest_rules", &JudgingSummary::contest_rules},
                    Field{"conditions", &JudgingSummary::conditions},
                    Field{"fingerprint", &JudgingSummary::fingerprint},
                    Field{"ruling", &JudgingSummary::ruling},
                    Field{"variants", &JudgingSummary::variants},
                    Field{"seconds", &JudgingSummary::seconds},
                    Field{"file", &JudgingSummary::file},
                    Field{"file_sha256", &JudgingSummary::file_sha256},
                    Field{"challenge", &JudgingSummary::challenge});
}

// clang-format on

JudgingSummary summarize(const Entry& entry);

// Whether two submissions have the same text in the same language.
bool same_source(const SourceFacts& a, const SourceFacts& b);

struct TeamHistory {
  std::string team;
  std::string operator_name;
  std::vector<SubmissionRecord> submissions;  // in order of arrival, withdrawals among them
  std::vector<JudgingSummary> judgings;       // in order of time

  // Puts both lists in order, and adds the submissions that only judgings tell of.
  void complete();

  // The one that a new submission for that back end would follow; null if there is none, or it was withdrawn.
  const SubmissionRecord* latest_for(const std::string& backend, const std::string& model = "") const;
  Strings devices() const;
  // As it would be had nothing arrived after that timestamp.
  void forget_after(const std::string& timestamp);
};

bool is_judging_of(const JudgingSummary& judging, const SubmissionRecord& submission);

}  // namespace opjudge
