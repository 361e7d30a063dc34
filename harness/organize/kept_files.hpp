// The copies of sources and contest files that a results folder keeps, so that it needs no tree.
#pragma once

#include "harness/contest/contest.hpp"
#include "harness/judge/submission.hpp"
#include "scoring/record/record.hpp"

namespace opjudge {

// Empty for sources that could not be read.
FileContents files_to_keep(const Sources& sources);

// Throws InputError if the copy is missing or damaged. One that is over the limit has a refusal in its sources.
Submission kept_submission(const fs::path& results, const SubmissionRecord& record, Bytes size_limit);

void keep_contest(const Record& record, const Contest& contest);

// The contest that was read from `file`, or the suite if that is empty. It is read from the copy with that digest,
// or where there is none, from the file. Throws InputError.
Contest kept_contest(const fs::path& results, const RulesOrigin& origin, const std::string& suite,
                     Catalogue& catalogue);

// Sets the limits that the origin has, in place of the contest's.
void apply_limits(const RulesOrigin& origin, Contest& contest);

// The rules that an entry was judged under.
RulesOrigin origin_of(const Entry& entry);

}  // namespace opjudge
