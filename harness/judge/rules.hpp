// All that a submission is judged by, and the hashes by which an entry is known to be current.
#pragma once

#include <memory>

#include "harness/contest/contest.hpp"
#include "harness/judge/device.hpp"
#include "harness/judge/submission.hpp"
#include "scoring/record/record_reader.hpp"

namespace opjudge {

enum class Mode : unsigned char { all, correctness, performance };

constexpr auto names_of(Mode /*mode*/) { return std::array{"all", "correctness", "performance"}; }

struct JudgeOptions {
  Mode mode = Mode::all;
  bool direct = false;
  bool shares_device = false;  // with other judgings, in all that is not timed; judge() may then throw WasCrowded
  bool lacks_gpu = false;      // it is judged on the CPU only because no GPU can be used
  std::string seed;            // empty for a fresh one for each entry
  Strings only_variants;       // empty for all
  std::string commit;          // of the tree, for the record
  std::string noise;           // what disturbs the device, for the record
  fs::path dump;               // a folder for the call that fails; may be empty
  bool dump_first = false;     // and for the first call, until one does
  int checks_version = latest_checks_version;  // lower to replay an entry of an earlier release
  bool only_ranked = false;  // leaves out the listed and the drawn cases, but not the other datasets
  Strings doubts;            // for each variant that gets times

  // Each of these may be null.
  std::shared_ptr<const Entry> reference;   // gives the default's times
  std::shared_ptr<const Judging> earlier;   // gives the results of the variants that are left out
  std::shared_ptr<const Submission> rival;  // is timed in alternation with the submission, on the ranked cases

  bool wants(const std::string& variant) const { return only_variants.empty() || contains(only_variants, variant); }
};

// The contest and the operator's rules must outlive it.
struct Rules {
  const Contest* contest = nullptr;
  const OperatorRules* of_operator = nullptr;
  JudgeOptions options;

  const Operator& op() const { return *of_operator->op; }
  int checks_version() const { return std::min(options.checks_version, op().checks_version()); }
  Limits limits_for(const Submission& submission) const;
  BuildRequest build_request(const Submission& submission, const Target& target) const;
};

// No limit of a contest's binds the default.
Limits reference_limits(bool confined);

// An entry's keys of the same names. The first three are the same for every team.
class RulesHashes {
 public:
  RulesHashes(const Rules& rules, const Device& device);

  const std::string& rules() const { return rules_; }
  const std::string& contest_rules() const { return contest_rules_; }
  const std::string& checks() const { return checks_; }
  std::string contest_conditions(const std::string& team) const;
  std::string conditions(const std::string& team) const;
  std::string fingerprint(const SubmissionRecord& submission) const;

 private:
  Rules judged_by_;
  const Device* device_;
  std::string rules_, contest_rules_, checks_;
};

}  // namespace opjudge
