// The leaderboard as one page that needs no network. scoring/page/ draws it from the data that is put in here.
#include <nlohmann/json.hpp>

#include "scoring/reports/reports.hpp"

namespace opjudge {

extern const char* const page_template;  // made by the build

std::string to_html(const std::string& title, const Leaderboard& leaderboard) {
  Document data = to_document(leaderboard);
  data["title"] = title;
  data["host_backend"] = leaderboard.host_backend;
  for (std::size_t b = 0; b < leaderboard.boards.size(); ++b) {
    const Board& board = leaderboard.boards[b];
    Document& shown = data["boards"][b];
    shown["cases"] = Document::array();
    for (const CaseBaseline& baseline : board.cases)
      shown["cases"].push_back({{"subject", to_document(baseline.subject)},
                                {"work", rounded(baseline.work)},
                                {"floor", baseline.floor}});
    for (std::size_t i = 0; i < board.ranking.size(); ++i) shown["ranking"][i]["times"] = board.ranking[i].times_us;
  }
  for (std::size_t s = 0; s < leaderboard.standings.size(); ++s) {
    for (std::size_t i = 0; i < leaderboard.standings[s].ranking.size(); ++i) {
      Document& earnings = data["standings"][s]["ranking"][i]["earnings"] = Document::object();
      for (const auto& [name, points] : leaderboard.standings[s].ranking[i].earnings)
        earnings[name] = rounded(points);
    }
  }
  // With no '<' in it, nothing in the data can end the element that holds it.
  std::string json;
  for (const char c : data.dump(-1, ' ', false, Document::error_handler_t::replace))
    c == '<' ? json += "\\u003c" : json += c;
  std::string page = page_template;
  constexpr std::string_view slot = "%DATA%";
  return page.replace(page.find(slot), slot.size(), json);
}

}  // namespace opjudge
