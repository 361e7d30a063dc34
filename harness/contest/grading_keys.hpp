// A contest file's keys `grade` and `adjusted`.
#pragma once

#include "base/yaml_input.hpp"
#include "scoring/record/grading_rules.hpp"

namespace opjudge {

// Each replaces what an extended file has said of the same operator and team. They throw InputError.
void read_grade_scale(const YamlNode& map, const std::string& operator_name, GradingRules& grading);
void read_adjustments(const YamlNode& map, const Strings& operators, GradingRules& grading);

}  // namespace opjudge
