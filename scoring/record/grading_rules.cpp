// What earns which grade.
#include "scoring/record/grading_rules.hpp"

#include <cmath>

#include "base/text.hpp"

namespace opjudge {

double GradeScale::grade_at(double speedup) const {
  const auto above = std::ranges::upper_bound(thresholds, speedup, {}, &Threshold::speedup);
  if (above == thresholds.begin()) return accepted;
  const Threshold& below = *std::prev(above);
  if (above == thresholds.end()) return below.grade;
  return std::lerp(below.grade, above->grade,
                   std::log(speedup / below.speedup) / std::log(above->speedup / below.speedup));
}

const GradeScale* GradingRules::scale_of(const std::string& operator_name) const {
  const auto found = std::ranges::find(scales, operator_name, &GradeScale::operator_name);
  return found == scales.end() ? nullptr : &*found;
}

const Adjustment* GradingRules::adjustment_of(const std::string& team, const std::string& operator_name) const {
  const auto found = std::ranges::find_if(adjusted, [&](const Adjustment& one) {
    return one.operator_name == operator_name && one.team == folded(team);
  });
  return found == adjusted.end() ? nullptr : &*found;
}

}  // namespace opjudge
