// When a contest and each of its operators open and close, and when its public board stands still.
#pragma once

#include <string>
#include <vector>

#include "base/fields.hpp"
#include "base/text.hpp"

namespace opjudge {

struct Extension {
  std::string team;  // folded
  std::string deadline;
};

constexpr auto fields_of(const Extension* /*record*/) {
  return std::tuple(Field{"team", &Extension::team}, Field{"deadline", &Extension::deadline});
}

// What one operator has in place of the contest's times. Each timestamp is empty where it has none of its own.
struct OperatorTimes {
  std::string operator_name;
  std::string opens;
  std::string deadline;  // with one of its own, the contest's extensions do not hold for it
  std::vector<Extension> extensions;
  std::string late_until;
  double penalty_per_day = 0;  // a share of the grade
};

constexpr auto fields_of(const OperatorTimes* /*record*/) {
  return std::tuple(Field{"operator", &OperatorTimes::operator_name},
                    Field{"opens", &OperatorTimes::opens, Presence::unless_empty},
                    Field{"deadline", &OperatorTimes::deadline, Presence::unless_empty},
                    Field{"extensions", &OperatorTimes::extensions, Presence::unless_empty},
                    Field{"late_until", &OperatorTimes::late_until, Presence::unless_empty},
                    Field{"penalty_per_day", &OperatorTimes::penalty_per_day, Presence::unless_empty});
}

// When one team may upload one operator. Each timestamp is empty where there is none.
struct Window {
  std::string opens;
  std::string deadline;
  std::string closes;  // later than the deadline if late work is taken
  double penalty_per_day = 0;

  bool is_closed_at(std::string_view time) const { return !closes.empty() && time > closes; }
  int days_late(const std::string& arrival) const;  // a day that has begun counts
};

// Each is a timestamp, or empty where the contest has none.
struct ContestTimes {
  std::string opens;
  std::string deadline;
  std::string freeze;
  std::vector<Extension> extensions;
  std::vector<OperatorTimes> of_operators;  // of those that have their own

  std::string deadline_of(const std::string& team) const;  // for the operators that have none of their own
  Window window_of(const std::string& team, const std::string& operator_name) const;
  std::string first_opening() const;
};

constexpr auto fields_of(const ContestTimes* /*record*/) {
  return std::tuple(Field{"opens", &ContestTimes::opens, Presence::unless_empty},
                    Field{"deadline", &ContestTimes::deadline, Presence::unless_empty},
                    Field{"freeze", &ContestTimes::freeze, Presence::unless_empty},
                    Field{"extensions", &ContestTimes::extensions, Presence::unless_empty},
                    Field{"times_of_operators", &ContestTimes::of_operators, Presence::unless_empty});
}

}  // namespace opjudge
