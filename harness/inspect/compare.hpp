// Two submissions in alternation on the same inputs.
#pragma once

#include <optional>

#include "harness/judge/judge.hpp"
#include "scoring/ranking/comparison.hpp"

namespace opjudge {

struct ComparedCase {
  std::string variant;
  Case subject;
  Comparison comparison;
  std::size_t pairs = 0;
};

struct CompareResult {
  struct Rejection {
    std::size_t side;
    Status status;
  };

  std::array<Submission, 2> sides;  // built
  std::string seed;
  std::vector<ComparedCase> cases;     // a variant that either side lacks is passed over
  std::optional<Rejection> rejection;  // the first

  // The largest ratio among the cases in which the first is slower; 0 if there are none.
  double worst_slowdown() const;
};

CompareResult compare(Submission first, Submission second, Rules rules, Device& device, Observer& observer);

}  // namespace opjudge
