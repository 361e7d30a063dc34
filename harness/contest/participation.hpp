// When and how often teams may submit to a served contest.
#pragma once

#include <map>
#include <optional>

#include "base/yaml_input.hpp"

namespace opjudge {

// Times are timestamps, and empty where the contest has none.
struct Participation {
  std::string opens;
  std::string deadline;
  std::string freeze;
  std::map<std::string, std::string> extensions;  // later deadlines, by folded team name
  std::optional<std::size_t> per_day;
  std::size_t queued = 1000;

  std::string deadline_of(const std::string& team) const;
};

// From the top of a contest file. What that does not say stays as it is.
void read_participation(const YamlNode& root, Participation& terms);

}  // namespace opjudge
