// All that a results folder has recorded of one team and one operator. Nothing in it is ever changed or removed.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "scoring/entry/entry.hpp"
#include "scoring/record/change_log.hpp"
#include "scoring/record/contest_times.hpp"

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
  bool withdrawal = false; // then it has no source, and the earlier files from a tree no longer count on its back ends
  std::string device;      // the only model that it is for, in a final; otherwise empty
  std::size_t upload = 0;  // its number among the service's uploads, from 1; 0 if it came from a tree
  std::string ordered_at;  // only if an earlier submission has a later time: the time by which it is put in order
  bool wants_profile = false;  // only a test can
  std::string deleted_at;      // when its team took it back, which a file beside its own says; empty if it has not

  bool is_upload() const { return upload > 0; }
  bool is_for(const std::string& backend, const std::string& model) const;
  std::string id() const;
  const std::string& order() const { return ordered_at.empty() ? submitted_at : ordered_at; }
  // Puts it after a submission whose order() is that, whatever the clock has done meanwhile.
  void follow(const std::string& earlier);
};

constexpr auto fields_of(const SubmissionRecord* /*record*/) {
  return std::tuple(Field{"team", &SubmissionRecord::team},
                    Field{"operator", &SubmissionRecord::operator_name},
                    Field{"submitted_at", &SubmissionRecord::submitted_at},
                    Field{"refusal", &SubmissionRecord::refusal, Presence::unless_empty},
                    Field{"withdrawal", &SubmissionRecord::withdrawal, Presence::unless_empty},
                    Field{"device", &SubmissionRecord::device, Presence::unless_empty},
                    Field{"upload", &SubmissionRecord::upload, Presence::unless_empty},
                    Field{"ordered_at", &SubmissionRecord::ordered_at, Presence::unless_empty},
                    Field{"profile", &SubmissionRecord::wants_profile, Presence::unless_empty},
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
  std::string contest_conditions;
  std::string checks;
  std::string limits;        // the call's time and the memory, as its provenance has them
  Status status;
  double speedup = 0;        // 0 if it has none
  std::vector<VariantSummary> variants;
  double seconds = 0;
  std::string file;          // from the results folder
  std::string file_sha256;
  Challenge challenge;
  bool drifted = false;      // the device did, around that time
  bool doubted = false;      // and so it is due again, unless it was the second attempt already
  bool asked_again = false;  // an organizer has asked for a rejudging since

  bool has_judge_error() const;  // in any variant
  double mean_time_us() const;   // the geometric mean over the variants that have times; 0 if none has
  const std::string& backend() const { return submission.backends.front(); }
  bool is_same_judging(const JudgingSummary& other) const;
  // Whether the operator's own part of the contest was the same for both, whatever else has changed.
  bool has_same_operator_rules(const JudgingSummary& other) const;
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
                    Field{"contest_conditions", &JudgingSummary::contest_conditions},
                    Field{"checks", &JudgingSummary::checks},
                    Field{"limits", &JudgingSummary::limits},
                    Field{"status", &JudgingSummary::status},
                    Field{"speedup", &JudgingSummary::speedup},
                    Field{"variants", &JudgingSummary::variants},
                    Field{"seconds", &JudgingSummary::seconds},
                    Field{"file", &JudgingSummary::file},
                    Field{"file_sha256", &JudgingSummary::file_sha256},
                    Field{"challenge", &JudgingSummary::challenge});
}

// clang-format on

JudgingSummary summarize(const Entry& entry);
std::string limits_text(const std::string& call_time, const std::string& memory);

// The order of time.
bool is_judged_earlier(const JudgingSummary* one, const JudgingSummary* other);

// Equal for two submissions that have the same text in the same language.
std::string source_key(const SourceFacts& source);
bool same_source(const SourceFacts& a, const SourceFacts& b);
// Equal for two whose texts differ at most in comments and white space.
std::string code_key(const SourceFacts& source);

struct TeamHistory {
  std::string team;
  std::string operator_name;
  std::vector<SubmissionRecord> submissions;                    // in order of arrival, withdrawals among them
  std::vector<JudgingSummary> judgings;                         // in order of time
  std::multimap<std::string, std::size_t> judgings_by_arrival;  // their places, by `submitted_at`

  // Puts both lists in order, and adds the submissions that only judgings tell of. The functions below need it.
  void complete();

  EntryKey key() const { return {team, operator_name}; }
  std::vector<const JudgingSummary*> judgings_of(const SubmissionRecord& submission) const;  // in order of time
  Strings devices() const;
  Strings models_of(const std::string& backend) const;  // the devices without the notes that there was none
  bool has_submission_for(const std::string& backend) const;

  // The submissions that may stand there, in order: not those that were withdrawn or deleted, nor uploads that
  // arrived outside the contest's times. With a timestamp, as if nothing had happened after it.
  std::vector<const SubmissionRecord*> counting(const std::string& backend, const std::string& model,
                                                const ContestTimes& times, const std::string& until = "") const;
  std::set<const SubmissionRecord*> uploads_not_counting(const ContestTimes& times) const;
  // Null if there is none, or it was withdrawn.
  const SubmissionRecord* latest_for(const std::string& backend, const std::string& model = "") const;
  const SubmissionRecord* latest_from_tree(const std::string& backend, const std::string& model = "") const;
  // Whether a tree's file is nothing new: it is the tree's last, or the team has uploaded it since.
  bool has_file(const SourceFacts& source, const std::string& backend, const std::string& model,
                const ContestTimes& times) const;
};

}  // namespace opjudge
