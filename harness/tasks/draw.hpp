// Draws unranked cases from an entry's seed.
#pragma once

#include "harness/referee/protocol/drawn_checks.hpp"
#include "harness/tasks/operator.hpp"

namespace opjudge {

struct DrawRequest {
  std::string seed;
  std::string backend;
  std::string variant;
  Strings datasets;  // that the contest enables; with none, no case is drawn
  std::vector<Case> unranked;
  std::vector<Case> ranked;
  int version = latest_checks_version;  // lower to replay an entry of an earlier release
};

// The same request gives the same cases on every machine. An operator with no `drawn` key is checked by version 1.
DrawnChecks draw_checks(const Operator& op, const DrawRequest& request);

}  // namespace opjudge
