// The leaderboard as one page that needs no network. page/ draws it from the data that is put in here.
#include <nlohmann/json.hpp>

#include "scoring/reports/reports.hpp"

namespace opjudge {

extern const char* const page_template;  // made by the build

namespace {

// With no reasons or cases, which would tell of a secret final.
Document final_rows(const std::vector<Board>& boards) {
  Document rows = Document::array();
  for (const Board& board : boards) {
    const auto add = [&](const Document& row) {
      rows.emplace_back(row).update({{"backend", board.backend},
                                     {"device", board.device},
                                     {"operator", board.operator_name},
                                     {"variant", board.variant}});
    };
    if (board.outdated) continue;
    for (const Placing& placing : board.ranking) {
      if (placing.rank) add({{"team", placing.team}, {"rank", *placing.rank}, {"points", rounded(placing.points)}});
    }
    for (const Rejection& rejection : board.unranked) {
      if (rejection.status.failed())
        add({{"team", rejection.team}, {"rank", nullptr}, {"verdict", name_of(rejection.status.verdict)}});
    }
  }
  return rows;
}

// Each version is a list, since there may be tens of thousands.
Document version_lists(const std::vector<TeamVersions>& all) {
  Document lists = Document::array();
  for (const auto& [device, team, operator_name, versions] : all) {
    Document& list =
        lists.emplace_back(Document{{"device", device}, {"team", team}, {"operator", operator_name}})["list"];
    for (const auto& [submitted_at, verdict, time_us, stands] : versions)
      list.push_back(Document::array({submitted_at, name_of(verdict), rounded(time_us), stands}));
  }
  return lists;
}

Document rules_for_page(const RankingRules& rules) {
  Document data{
      {"points", name_of(rules.points)}, {"operators", Document::array()}, {"disqualified", Document::array()}};
  for (const RankedOperator& ranked : rules.operators)
    data["operators"].push_back(
        {{"operator", ranked.name}, {"weight", ranked.weight}, {"variants", ranked.variants}});
  for (const Disqualification& ban : rules.disqualified) {
    if (ban.operator_name.empty()) data["disqualified"].push_back({{"team", ban.team}, {"reason", ban.reason}});
  }
  return data;
}

}  // namespace

std::string to_html(const std::string& title, const Leaderboard& leaderboard) {
  Document data = to_document(leaderboard);
  data["title"] = title;
  data["host_backend"] = leaderboard.host_backend;
  data["updated_at"] = leaderboard.updated_at;
  data["final"] = final_rows(leaderboard.final_boards);
  data["versions"] = version_lists(leaderboard.versions);
  data.update(rules_for_page(leaderboard.rules));
  for (std::size_t b = 0; b < leaderboard.boards.size(); ++b) {
    for (const CaseBaseline& baseline : leaderboard.boards[b].cases)
      data["boards"][b]["work"].push_back(rounded(baseline.work));
  }
  for (std::size_t s = 0; s < leaderboard.standings.size(); ++s) {
    for (std::size_t i = 0; i < leaderboard.standings[s].ranking.size(); ++i) {
      Document& earnings = data["standings"][s]["ranking"][i]["earnings"] = Document::object();
      for (const auto& [name, points] : leaderboard.standings[s].ranking[i].earnings)
        earnings[name] = rounded(points);
    }
  }
  return page_with_data(page_template, data);
}

// With no '<' in it, nothing in the data can end the element that holds it.
std::string page_with_data(std::string page, const Document& data) {
  std::string json;
  for (const char c : data.dump(-1, ' ', false, Document::error_handler_t::replace))
    c == '<' ? json += "\\u003c" : json += c;
  constexpr std::string_view slot = "%DATA%";
  return page.replace(page.find(slot), slot.size(), json);
}

}  // namespace opjudge
