// A leaderboard as files.
#include "scoring/reports/reports.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

namespace opjudge {

void write_reports(const fs::path& folder, const std::string& title, const Leaderboard& leaderboard) {
  const Document document = to_document(leaderboard);
  write_atomically(folder / "leaderboard.yaml", to_yaml(document));
  write_atomically(folder / "leaderboard.json", to_json_text(document));
  write_atomically(folder / "leaderboard.csv", to_csv(leaderboard));
  write_atomically(folder / "leaderboard.md", to_markdown(title, leaderboard));
  write_atomically(folder / "leaderboard.html", to_html(title, leaderboard));
}

std::string describe_waiting(const std::vector<WaitingEntry>& waiting) {
  constexpr std::size_t most_named = 10;
  Strings names;
  for (const WaitingEntry& one : waiting) {
    if (names.size() == most_named) break;
    names.push_back(fmt::format("{}'s {} on {} ({})", one.team, one.operator_name, one.backend, one.why));
  }
  if (waiting.size() > most_named) names.push_back(fmt::format("and {} more", waiting.size() - most_named));
  return fmt::format("{} to be judged: {}", counted(waiting.size(), "entry waits", "entries wait"),
                     join(names, "; "));
}

Leaderboard fit_to_publish(Leaderboard leaderboard) {
  for (Board& board : leaderboard.boards) {
    for (Rejection& rejection : board.unranked)
      rejection.status.reason = public_reason(rejection.status, rejection.seed);
  }
  return leaderboard;
}

}  // namespace opjudge
