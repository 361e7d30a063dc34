// The times of a board's close entries, measured again in alternation.
#pragma once

#include "scoring/entry/entry.hpp"

namespace opjudge {

struct Remeasurement {
  struct Row {
    std::string team;
    std::string judged_at;               // of the judging whose times these replace
    std::vector<double> times_us;        // for each of the board's cases, over all rounds
    std::vector<double> round_times_us;  // for each round, the geometric mean over the cases
    Strings doubts;
  };

  std::string device;
  std::string operator_name;
  std::string variant;
  std::string measured_at;
  std::vector<Row> rows;
};

constexpr auto fields_of(const Remeasurement::Row* /*record*/) {
  using Row = Remeasurement::Row;
  return std::tuple(Field{"team", &Row::team}, Field{"judged_at", &Row::judged_at},
                    Field{"times_us", &Row::times_us, Presence::positive},
                    Field{"round_times_us", &Row::round_times_us, Presence::positive},
                    Field{"doubts", &Row::doubts, Presence::unless_empty});
}

constexpr auto fields_of(const Remeasurement* /*record*/) {
  return std::tuple(Field{"device", &Remeasurement::device}, Field{"operator", &Remeasurement::operator_name},
                    Field{"variant", &Remeasurement::variant}, Field{"measured_at", &Remeasurement::measured_at},
                    Field{"rows", &Remeasurement::rows});
}

}  // namespace opjudge
