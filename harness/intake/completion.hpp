// Finds the submission in a model's whole answer.
#pragma once

#include <optional>

#include "base/text.hpp"

namespace opjudge {

// The last fenced block that defines one of those names, or the text itself if it has no fence. A block that the
// answer ends in counts too.
std::optional<std::string> code_in_completion(std::string_view completion, const Strings& names);

// For an answer whose language the request does not give: ".cu" or ".cpp" for a C function, and otherwise ".py".
std::string extension_for_code(std::string_view code);

}  // namespace opjudge
