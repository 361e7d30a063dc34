// Gradescope's results.json.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/document.hpp"

namespace opjudge::cli {

struct GradedOperator {
  std::string name;
  bool accepted = false;
  double grade = 0;
  std::string report;                   // for the student, as plain text
  std::optional<double> highest_grade;  // empty without a scale, since points have no upper bound
};

// A test for each operator, and the sum of their grades as the score.
Document gradescope_results(const std::vector<GradedOperator>& operators);

}  // namespace opjudge::cli
