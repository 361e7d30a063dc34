// The copies of submissions' files that a results folder keeps, so that it needs no tree.
#pragma once

#include "harness/judge/submission.hpp"
#include "scoring/record/record.hpp"

namespace opjudge {

// Empty for sources that could not be read.
FileContents files_to_keep(const Sources& sources);

// A copy is missing or damaged.
class LostCopy : public InputError {
 public:
  using InputError::InputError;
};

// Throws LostCopy. One that is over the limit has a refusal in its sources.
Submission kept_submission(const fs::path& results, const SubmissionRecord& record, Bytes size_limit);
bool has_sound_copy(const fs::path& results, const SubmissionRecord& record);

}  // namespace opjudge
