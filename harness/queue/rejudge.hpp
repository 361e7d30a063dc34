// Judges a record's kept sources under today's rules, with no tree.
#pragma once

#include "harness/queue/scoring_run.hpp"
#include "scoring/ranking/changes.hpp"

namespace opjudge {

struct RejudgingScope {
  Strings teams;  // empty for all
  Strings operators;
  std::optional<RejudgingRequest> request;  // empty to judge only what is due anyway
  bool dry_run = false;                     // judges into a copy of the record, and leaves the folder as it is
};

struct Rejudging {
  RunSummary summary;
  std::vector<Change> changes;
};

Rejudging rejudge(const FolderPointer& folder, DriverSettings settings, const RejudgingScope& scope,
                  Observer& observer);

// The known teams that the names stand for. Throws InputError with the nearest name.
Strings spelled_as_known(const Strings& names, const Strings& known);

}  // namespace opjudge
