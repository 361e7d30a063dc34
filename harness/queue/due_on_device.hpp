// What is due in a history on a device that is at hand.
#pragma once

#include "harness/judge/judge.hpp"
#include "scoring/record/due.hpp"

namespace opjudge {

// For one operator on one model. The rules' contest and the device must outlive it. Any thread may use it.
class DeviceRequirements {
 public:
  DeviceRequirements(const Rules& rules, const Device& device);

  const RulesHashes& hashes() const { return hashes_; }

  // The default is not sent in. A new one is as if it had arrived now, and its first judging tells the record of
  // it. So the reference's history must pass through this before it is asked about.
  TeamHistory with_todays_reference(TeamHistory history) const;
  std::vector<DueSubmission> due_in(const TeamHistory& history, bool is_test, const StoredRules& rules) const;

 private:
  Rules rules_;
  const Device& device_;
  RulesHashes hashes_;
};

}  // namespace opjudge
