// The cases of a sweep, in the order in which a submission meets them.
#pragma once

#include <string>
#include <vector>

#include "harness/referee/loaded_task.hpp"
#include "harness/referee/sampler.hpp"
#include "harness/referee/turns.hpp"

namespace opjudge {

// An unranked call with another dataset, slipped in before one of a case's timed calls.
struct Decoy {
  std::string dataset;
  std::size_t before;
};

struct Step {
  Case subject;
  Plan plan;
  CallKind kind = CallKind::listed;
  bool warm_up = false;
  std::vector<Decoy> decoys;

  bool ranked() const { return kind == CallKind::ranked; }
};

// A case that needs more than `memory` is left out. If it is ranked, it is noted in the result's `skipped_cases`.
std::vector<Step> plan_steps(const Job& job, const LoadedTask& task, Turns& turns, Bytes memory,
                             VariantResult& result);

}  // namespace opjudge
