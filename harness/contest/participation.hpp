// When and how often teams may submit to a served contest.
#pragma once

#include <optional>

#include "base/yaml_input.hpp"
#include "scoring/record/contest_times.hpp"

namespace opjudge {

struct Participation {
  ContestTimes times;
  std::optional<std::size_t> per_day;
  std::size_t queued = 1000;
};

// From the top of a contest file. What that does not say stays as it is.
void read_participation(const YamlNode& root, Participation& terms);

}  // namespace opjudge
