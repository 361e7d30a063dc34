// A leaderboard as files.
#include "scoring/reports/reports.hpp"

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

Leaderboard fit_to_publish(Leaderboard leaderboard) {
  for (Board& board : leaderboard.boards) {
    for (Rejection& rejection : board.unranked)
      rejection.ruling.reason = public_reason(rejection.ruling, rejection.seed);
  }
  return leaderboard;
}

}  // namespace opjudge
