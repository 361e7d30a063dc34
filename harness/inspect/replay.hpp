// Judges a stored entry again, with the same source, rules and inputs.
#pragma once

#include "harness/judge/judge.hpp"
#include "harness/results/loaded_contest.hpp"

namespace opjudge {

struct StoredEntry {
  Entry entry;
  fs::path file;
  fs::path results;  // the folder around it that has kept its files; empty if there is none

  // Throws InputError.
  static StoredEntry read(const fs::path& file);

  // As it was when the entry was judged.
  LoadedContest contest(const RuleFlags& flags) const;
  // From `source` if that is not empty, or else from the kept copy, or else from where it was.
  Submission submission(const fs::path& source, const Contest& contest) const;
};

// The rules' options get the entry's seed, mode and version of the checks. For the reference, `submission` is not
// used.
Entry replay(const Entry& stored, const Submission& submission, Rules rules, Device& device, Observer& observer);

// A sentence on how the two compare.
std::string compare_with_stored(const Entry& stored, const Entry& now);

}  // namespace opjudge
