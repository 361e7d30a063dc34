// What the commands that judge a whole folder print about it.
#include "cli/run_report.hpp"

#include <fmt/format.h>

namespace opjudge::cli {

std::string summary_of(const RunSummary& result, Seconds spent) {
  Strings counts;
  for (const std::string& name : enum_names<Verdict>()) {
    if (const auto count = std::ranges::count(result.verdicts, enum_named<Verdict>(name)); count > 0)
      counts.push_back(fmt::format("{} {}", count, name));
  }
  return fmt::format("judged {} of {} entries in {}{}{}", result.judged, result.verdicts.size(),
                     format_roughly(spent), counts.empty() ? "" : ": ", join(counts));
}

}  // namespace opjudge::cli
