// When and how often teams may submit to a served contest, and who sees its board.
#pragma once

#include <optional>

#include "base/yaml_input.hpp"
#include "scoring/record/stored_rules.hpp"

namespace opjudge {

struct Participation {
  ContestTimes times;
  std::optional<std::size_t> per_day;
  std::size_t queued = 1000;
  BoardAccess board = BoardAccess::anyone;
};

// From the top of a contest file, and from one of its operators. What they do not say stays as it is.
void read_participation(const YamlNode& root, Participation& terms);
void read_operator_times(const YamlNode& map, const std::string& operator_name, ContestTimes& times);

}  // namespace opjudge
