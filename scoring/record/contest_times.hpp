// When a contest opens and closes, and when its public board stands still.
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

// Each is a timestamp, or empty where the contest has none.
struct ContestTimes {
  std::string opens;
  std::string deadline;
  std::string freeze;
  std::vector<Extension> extensions;

  std::string deadline_of(const std::string& team) const {
    if (deadline.empty() || extensions.empty()) return deadline;
    const auto extension = std::ranges::find(extensions, folded(team), &Extension::team);
    return extension == extensions.end() ? deadline : std::max(deadline, extension->deadline);
  }
};

constexpr auto fields_of(const ContestTimes* /*record*/) {
  return std::tuple(Field{"opens", &ContestTimes::opens, Presence::unless_empty},
                    Field{"deadline", &ContestTimes::deadline, Presence::unless_empty},
                    Field{"freeze", &ContestTimes::freeze, Presence::unless_empty},
                    Field{"extensions", &ContestTimes::extensions, Presence::unless_empty});
}

}  // namespace opjudge
