// The steps that every workload over a record takes: asking what is due, and noting drift.
#pragma once

#include "harness/judge/judge.hpp"
#include "scoring/record/record.hpp"
#include "scoring/record/standing.hpp"

namespace opjudge {

// The hashes must outlive it.
Demand demand_on(const Device& device, const RulesHashes& hashes, const std::string& team);

// The default is not sent in. A new one is as if it had arrived now, and its first judging tells the record of it.
TeamHistory reference_history(const Record& record, const Operator& op, const Device& device);

// The reference's entry that stands on that model of device; null if there is none.
std::shared_ptr<const Entry> standing_reference(const Record& record, const Operator& op, const std::string& model);

// For the judging that the entry was recorded as.
void note_drift_of(const Entry& entry, const Record& record, bool due_again);

}  // namespace opjudge
