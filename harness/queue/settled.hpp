// Makes sure that no waiting judging could change what stands, before grades are written or finalists chosen.
#pragma once

#include "harness/queue/scheduler/device_pool.hpp"
#include "harness/results/contest_folder.hpp"

namespace opjudge {

// The part of a contest that a result depends on. An empty list is all.
struct ResultScope {
  Strings operators;
  Strings backends;

  bool covers(const std::string& operator_name, const std::string& backend) const {
    return (operators.empty() || contains(operators, operator_name)) &&
           (backends.empty() || contains(backends, backend));
  }
};

// Throws Unavailable, with what is due and how to get it judged.
void require_nothing_waiting(const StandingEntries& standing, const fs::path& results,
                             const ResultScope& scope = {});

// What stands, once that holds. Close entries that have yet to be measured again are measured now, since they
// change ranks too. `also` sees each history as it is read, perhaps twice.
StandingEntries settled_standing(const ContestFolder& folder, const ResultScope& scope, DevicePool& pool,
                                 Observer& observer, const HistoryVisitor& also);

}  // namespace opjudge
