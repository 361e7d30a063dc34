// Finds the submission in a model's whole answer.
#pragma once

#include <optional>

#include "base/text.hpp"

namespace opjudge {

// The last fenced block that defines one of those names, or the text itself if it has no fence. A block that the
// answer ends in counts too.
std::optional<std::string> code_in_completion(std::string_view completion, const Strings& names);

}  // namespace opjudge
