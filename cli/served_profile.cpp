// The profile that a served contest's test may ask for.
#include "cli/served_profile.hpp"

#include <nlohmann/json.hpp>

#include "harness/inspect/second_look.hpp"

namespace opjudge::cli {

std::string served_profile(const Submission& submission, const Rules& rules, const JudgeResult& judged,
                           Device& device) {
  return take_second_look({.profile = true}, submission, rules, judged, device)
      .dump(-1, ' ', false, Document::error_handler_t::replace);
}

}  // namespace opjudge::cli
