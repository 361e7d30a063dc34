// What a referee is told of the checks that were drawn for one variant of one entry.
#pragma once

#include <cstdint>
#include <opjudge/case.hpp>
#include <string>
#include <vector>

namespace opjudge {

// The values that an operator's statement allows a size.
struct SizeRule {
  std::int64_t at_least = 1;
  std::int64_t multiple_of = 1;
  std::string at_most;  // an earlier size that bounds this one; may be empty
};

struct DrawnChecks {
  int version = latest_checks_version;
  std::vector<Case> cases;
  std::vector<Case> below_ranked;           // left out where the ranked cases that are larger do not fit the device
  std::vector<std::string> decoy_datasets;  // each ranked size is called once with each of these too
  std::vector<SizeRule> size_rules;         // by parameter; empty where a failing case is not to be shrunk
};

}  // namespace opjudge
