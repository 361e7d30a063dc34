// A leaderboard as files.
#include "scoring/reports.hpp"

#include <nlohmann/json.hpp>

namespace opjudge {
namespace {

std::string public_reason(const Ruling& ruling) {
  if (ruling.verdict == Verdict::compile_error) return "It did not compile.";
  if (ruling.verdict == Verdict::judge_error) return "The judge failed, and will try again.";
  std::string reason = ruling.reason;
  constexpr std::string_view label = " (seed ";
  for (std::size_t seed = 0; (seed = reason.find(label, seed)) != reason.npos;)
    reason.erase(seed, label.size() + 33);
  // What follows is the loader's text, with the judge's paths in it, or the submission's own.
  for (const std::string_view lead : {"could not be loaded", "threw an exception"}) {
    if (const std::size_t place = reason.find(lead); place != reason.npos)
      reason = reason.substr(0, place + lead.size()) + ".";
  }
  return reason;
}

}  // namespace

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
    for (Rejection& rejection : board.unranked) rejection.ruling.reason = public_reason(rejection.ruling);
  }
  return leaderboard;
}

}  // namespace opjudge
