// Gradescope's results.json.
#include "cli/gradescope.hpp"

#include <nlohmann/json.hpp>

namespace opjudge::cli {

Document gradescope_results(const std::vector<GradedOperator>& operators) {
  double score = 0;
  Document tests = Document::array();
  for (const GradedOperator& one : operators) {
    score += one.grade;
    tests.push_back({{"name", one.name},
                     {"score", one.grade},
                     {"status", one.accepted ? "passed" : "failed"},
                     {"output", one.report},
                     {"output_format", "text"}});
    if (one.highest_grade) tests.back()["max_score"] = *one.highest_grade;
  }
  return {{"score", score}, {"tests", tests}};
}

}  // namespace opjudge::cli
