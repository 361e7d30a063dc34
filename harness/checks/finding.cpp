// The words in which a wrong output is reported.
#include <fmt/format.h>

#include <opjudge/finding.hpp>

namespace opjudge {

Finding operator&(const Finding& a, const Finding& b) {
  return !a.wrong() || (b.wrong() && b.index < a.index) ? b : a;
}

namespace detail {

std::string show(float value) { return fmt::format("{}", value); }
std::string show(double value) { return fmt::format("{}", value); }

Finding mistake(const char* name, const Tally& tally, std::size_t n, const std::string& actual,
                const std::string& due) {
  Finding finding;
  finding.mistake = fmt::format("{}[{}] is {} but should be {} ({} of {} elements {})", name, tally.first, actual,
                                due, tally.count, n, tally.count == 1 ? "differs" : "differ");
  finding.index = tally.first;
  return finding;
}

}  // namespace detail
}  // namespace opjudge
