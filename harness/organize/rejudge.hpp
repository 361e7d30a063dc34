// Judges a record's kept sources again under today's rules, with no tree.
#pragma once

#include "harness/organize/batch.hpp"
#include "scoring/ranking/changes.hpp"

namespace opjudge {

struct Rejudging {
  BatchResult result;
  std::vector<Change> changes;
};

// No teams means all. A dry run judges into a copy of the record, and leaves the folder as it is.
Rejudging rejudge(const Batch& batch, const Strings& teams, const std::vector<const OperatorRules*>& operators,
                  bool dry_run, Observer& observer);

}  // namespace opjudge
