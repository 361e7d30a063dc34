// A contest file's keys `grade` and `adjusted`.
#include "harness/contest/grading_keys.hpp"

#include "base/quantity.hpp"

namespace opjudge {
namespace {

Threshold read_threshold(const YamlNode& node) {
  const double speedup = node.parse([&](const std::string& /*grade*/) {
    return parse_number(node.key.ends_with('x') ? node.key.substr(0, node.key.size() - 1) : node.key);
  });
  if (speedup <= 0) node.fail("a speed-up must be above 0");
  return {speedup, node.parse(parse_number)};
}

}  // namespace

void read_grade_scale(const YamlNode& map, const std::string& operator_name, GradingRules& grading) {
  std::erase_if(grading.scales, [&](const GradeScale& one) { return one.operator_name == operator_name; });
  map.allow_keys({"accepted", "speedup"});
  GradeScale scale{operator_name};
  if (const YamlNode* accepted = map.find("accepted")) scale.accepted = accepted->parse(parse_number);
  if (const YamlNode* speedups = map.find("speedup")) {
    for (const YamlNode& node : speedups->entries()) scale.thresholds.push_back(read_threshold(node));
    std::ranges::sort(scale.thresholds, {}, &Threshold::speedup);
    Threshold slower{0, scale.accepted};
    for (const Threshold& threshold : scale.thresholds) {
      if (threshold.speedup == slower.speedup) speedups->fail("a speed-up is listed twice");
      if (threshold.grade < slower.grade) speedups->fail("a faster submission would get a lower grade");
      slower = threshold;
    }
  }
  if (scale.thresholds.empty() && scale.accepted == 0)
    map.fail("say what earns a grade, as in {accepted: 40, speedup: {1: 60, 4: 100}}");
  grading.scales.push_back(scale);
}

void read_adjustments(const YamlNode& map, const Strings& operators, GradingRules& grading) {
  for (const YamlNode& team : map.entries()) {
    for (const YamlNode& node : team.entries()) {
      if (!contains(operators, lowercase(node.key))) node.fail(unknown_name("operator", node.key, operators));
      node.allow_keys({"grade", "reason"});
      const Adjustment adjustment{folded(printable(team.key)), lowercase(node.key),
                                  node.at("grade").parse(parse_number),
                                  printable(trim(node.at("reason").scalar()))};
      if (adjustment.reason.empty()) node.fail("give the reason, as in {grade: 90, reason: the judge was down}");
      std::erase_if(grading.adjusted, [&](const Adjustment& earlier) {
        return earlier.team == adjustment.team && earlier.operator_name == adjustment.operator_name;
      });
      grading.adjusted.push_back(adjustment);
    }
  }
}

}  // namespace opjudge
