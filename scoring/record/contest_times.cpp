// When a team may upload an operator.
#include "scoring/record/contest_times.hpp"

#include "base/moment.hpp"

namespace opjudge {
namespace {

std::string extended(const std::string& deadline, const std::vector<Extension>& extensions,
                     const std::string& team) {
  if (deadline.empty() || extensions.empty()) return deadline;
  const auto extension = std::ranges::find(extensions, folded(team), &Extension::team);
  return extension == extensions.end() ? deadline : std::max(deadline, extension->deadline);
}

}  // namespace

int Window::days_late(const std::string& arrival) const {
  if (deadline.empty() || arrival <= deadline) return 0;
  const auto lateness = parse_moment(std::min(arrival, closes)) - parse_moment(deadline);
  return static_cast<int>(std::chrono::ceil<std::chrono::days>(lateness).count());
}

std::string ContestTimes::deadline_of(const std::string& team) const {
  return extended(deadline, extensions, team);
}

Window ContestTimes::window_of(const std::string& team, const std::string& operator_name) const {
  Window window{.opens = opens, .deadline = deadline_of(team)};
  const auto own = std::ranges::find(of_operators, operator_name, &OperatorTimes::operator_name);
  if (own != of_operators.end()) {
    if (!own->opens.empty()) window.opens = own->opens;
    if (!own->deadline.empty()) window.deadline = own->deadline;
    window.deadline = extended(window.deadline, own->extensions, team);
    window.closes = own->late_until;
    window.penalty_per_day = own->penalty_per_day;
  }
  window.closes = std::max(window.closes, window.deadline);
  return window;
}

std::string ContestTimes::first_opening() const {
  std::string first = opens;
  for (const OperatorTimes& own : of_operators) {
    if (!own.opens.empty()) first = std::min(first, own.opens);
  }
  return first;
}

}  // namespace opjudge
