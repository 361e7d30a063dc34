// The results of earlier requests, kept in the cache by content and rules.
#pragma once

#include <optional>

#include "harness/judge/rules.hpp"

namespace opjudge {

struct RememberedResult {
  Entry entry;
  std::string log;  // what the compiler and the submission printed
};

// Equal for two submissions only if judging them would be the same experiment. Their names are no part of it.
std::string result_key(const Submission& submission, const Rules& rules, const Device& device, bool with_reference);

// A file's name can make a script fail, so such a failure is recalled only for the same name.
std::optional<RememberedResult> recall_result(const std::string& key, const Submission& submission);
// Unless it says more about the judge or the machine than about the submission.
void remember_result(const std::string& key, const RememberedResult& result);

// The result as it would read for another submission with the same key.
RememberedResult result_for(const SubmissionRecord& submission, RememberedResult result);

}  // namespace opjudge
