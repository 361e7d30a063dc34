// Judges one submission on one device. Every verdict that opjudge gives comes from here.
#pragma once

#include <string>
#include <vector>

#include "harness/judge/observer.hpp"
#include "harness/judge/rules.hpp"

namespace opjudge {

// One variant's calls in alternation with the rival's.
struct PairedVariant {
  std::string variant;
  AlternationResult result;
};

struct JudgeResult : Judging {
  std::shared_ptr<const Program> program;
  std::vector<PairedVariant> paired;  // only with a rival, and then the entry has verdicts and no times
  bool had_room = true;               // the device had memory and time for one more judging beside it
};

// A judging that shared its device has come to no result, perhaps for that reason. It is not an error, and so is no
// std::exception, which callers take for one.
struct WasCrowded {
  Verdict verdict;  // of the submission; `skipped` if the referee has found too little room to go on
};

// Builds the submission unless that has been done, and has the referee check and time each variant. The
// submission's faults are in the entry. Throws InputError for a mistake in the operator, and Unavailable if the
// device or the compiler cannot be used.
JudgeResult judge(const Submission& submission, const Rules& rules, Device& device, Observer& observer);

// The first step of that alone, so that it can be done ahead. Any thread may call it.
std::shared_ptr<const Program> build(const Submission& submission, const Rules& rules, const Device& device);
// The same unless it has been done, and the observer hears of it.
std::shared_ptr<const Program> build_and_report(const Submission& submission, const Rules& rules,
                                                const Device& device, Observer& observer);
// The same with no device, for a submission that will not be run.
Program build_for(const Submission& submission, const Rules& rules, const Target& target);

Submission reference_submission(const Operator& op, const Device& device);

// The entry of a submission whose back end this machine cannot use.
Entry entry_without_device(const Submission& submission, const OperatorRules& rules, const Backend& backend,
                           const std::string& cause);

// What the referee needs to call a variant, with no program and no cases yet.
Job blank_job(const OperatorRules& rules, const std::string& variant, const std::string& seed,
              const Device& device);
// The same with the listed cases, and those that are drawn from the seed.
Job job_with_cases(const Rules& rules, const std::string& variant, const std::string& seed, const Device& device);

}  // namespace opjudge
