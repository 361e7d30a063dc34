// What earns which grade.
#pragma once

#include <string>
#include <vector>

#include "base/fields.hpp"

namespace opjudge {

struct Threshold {
  double speedup = 1;
  double grade = 0;
};

constexpr auto fields_of(const Threshold* /*record*/) {
  return std::tuple(Field{"speedup", &Threshold::speedup}, Field{"grade", &Threshold::grade});
}

struct GradeScale {
  std::string operator_name;
  double accepted = 0;                // below the first threshold
  std::vector<Threshold> thresholds;  // by rising speed-up

  // A straight line over the logarithm of the speed-up between the thresholds.
  double grade_at(double speedup) const;
  double highest() const { return thresholds.empty() ? accepted : thresholds.back().grade; }
};

constexpr auto fields_of(const GradeScale* /*record*/) {
  return std::tuple(Field{"operator", &GradeScale::operator_name}, Field{"accepted", &GradeScale::accepted},
                    Field{"thresholds", &GradeScale::thresholds});
}

// A grade that an organizer has set.
struct Adjustment {
  std::string team;  // folded; if no team is called that, it is a person's name or id
  std::string operator_name;
  double grade = 0;
  std::string reason;
};

constexpr auto fields_of(const Adjustment* /*record*/) {
  return std::tuple(Field{"team", &Adjustment::team}, Field{"operator", &Adjustment::operator_name},
                    Field{"grade", &Adjustment::grade}, Field{"reason", &Adjustment::reason});
}

struct GradingRules {
  std::vector<GradeScale> scales;  // an operator that has none is graded by its points
  std::vector<Adjustment> adjusted;

  // These two are null if there is none.
  const GradeScale* scale_of(const std::string& operator_name) const;
  const Adjustment* adjustment_of(const std::string& team, const std::string& operator_name) const;
};

constexpr auto fields_of(const GradingRules* /*record*/) {
  return std::tuple(Field{"grade_scales", &GradingRules::scales, Presence::unless_empty},
                    Field{"adjusted", &GradingRules::adjusted, Presence::unless_empty});
}

}  // namespace opjudge
