// Reads the contest of a results folder: as it is today, or as it was kept. Each function throws InputError.
#pragma once

#include <memory>

#include "harness/contest/contest.hpp"

namespace opjudge {

// What a command line says of the rules. All may be empty.
struct RuleFlags {
  fs::path contest_file;
  std::string suite;
  RulesOrigin origin;  // the limits, the operators' folders, the interpreter and the problems' rules
  bool unconfined = false;
};

struct LoadedContest {
  std::shared_ptr<Catalogue> catalogue = std::make_shared<Catalogue>();
  Contest contest;
  RulesOrigin flags;  // that hold for it, from this command line or an earlier one

  StoredRules stored_rules() const;
};

// With nothing from a folder: the flags' file, or else their suite, or else that one.
LoadedContest named_contest(const RuleFlags& flags, const std::string& usual_suite);
Contest named_contest(const RuleFlags& flags, const std::string& usual_suite, Catalogue& catalogue);

// See RulesOrigin::encoding.
std::string contest_encoding_of(const fs::path& results);

// Where a folder's contest file is looked for, in order.
std::vector<fs::path> places_of_contest_file(const fs::path& results);

// From the flags' file, or from the first of those places that has the folder's contest, or else from the folder's
// copy. Operators and data that are no longer where they were come from its copies too.
LoadedContest todays_contest(const fs::path& results, const RuleFlags& flags);

// The same for a command that can do with the rules that the folder last took up. Empty if it names no contest, or
// has neither a contest file nor the operators for its copy, as one of an earlier release may.
std::optional<LoadedContest> todays_contest_if_readable(const fs::path& results, const RuleFlags& flags);

// As it was when `origin` was stored, from the copies alone where the folder has them.
LoadedContest contest_as_kept(const fs::path& results, const RulesOrigin& origin, const std::string& suite,
                              const RuleFlags& flags);

// The rules that an entry was judged under.
RulesOrigin origin_of(const Entry& entry);

// Sets those of the limits and the interpreter that the flags have, in place of the contest's.
void apply_flags(const RulesOrigin& flags, bool unconfined, Contest& contest);

}  // namespace opjudge
