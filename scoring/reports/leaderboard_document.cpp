// The leaderboard in the shape that leaderboard.yaml has.
#include <nlohmann/json.hpp>

#include "scoring/reports/reports.hpp"

namespace opjudge {
namespace {

Document rank_of(const Placing& placing) { return placing.rank ? Document(*placing.rank) : Document(); }

Document board_document(const Board& board) {
  Document document{{"operator", board.operator_name}, {"variant", board.variant},     {"backend", board.backend},
                    {"device", board.device},          {"unit", board.unit},           {"rules", board.rules},
                    {"ranking", Document::array()},    {"unranked", Document::array()}};
  for (const Placing& placing : board.ranking) {
    document["ranking"].push_back(
        {{"rank", rank_of(placing)},
         {"team", placing.team},
         {"throughput", rounded(placing.throughput)},
         {"speedup", placing.speedup > 0 ? Document(rounded(placing.speedup)) : Document()},
         {"points", rounded(placing.points)},
         {"language", placing.language}});
    if (placing.seconds > 0) document["ranking"].back()["seconds"] = rounded(placing.seconds);
    if (!placing.marks.empty()) document["ranking"].back()["marks"] = placing.marks;
    if (!placing.doubts.empty()) document["ranking"].back()["doubts"] = placing.doubts;
    if (placing.rounds > 1)
      document["ranking"].back().update(
          {{"rounds", static_cast<int>(placing.rounds)}, {"spread", rounded(placing.spread)}});
    for (const double time : placing.times_us) document["ranking"].back()["times_us"].push_back(rounded(time));
  }
  document["cases"] = Document::array();
  for (const CaseBaseline& baseline : board.cases) {
    document["cases"]
        .emplace_back(to_document(baseline.subject))
        .update({{"reference_us", baseline.reference > 0 ? Document(rounded(baseline.reference)) : Document()},
                 {"floor_us", rounded(baseline.floor)}});
    if (baseline.forgeable) document["cases"].back()["forgeable"] = true;
    if (baseline.no_floor) document["cases"].back()["no_floor"] = true;
  }
  if (board.outdated) document["outdated"] = true;
  for (const auto& [team, status, seed] : board.unranked) {
    document["unranked"].push_back(
        {{"team", team}, {"verdict", name_of(status.verdict)}, {"reason", status.reason}});
  }
  if (!board.skipped_cases.empty()) document["skipped_cases"] = board.skipped_cases;
  return document;
}

Document standings_document(const Standings& standings) {
  Document document{{"backend", standings.backend}, {"device", standings.device}, {"ranking", Document::array()}};
  for (const Placing& placing : standings.ranking) {
    document["ranking"].push_back(
        {{"rank", rank_of(placing)}, {"team", placing.team}, {"points", rounded(placing.points)}});
    for (std::size_t p = 0; p < placing.fast_p.size(); ++p)
      document["ranking"].back()["fast_p"][std::to_string(p)] = rounded(placing.fast_p[p]);
    if (!placing.marks.empty()) document["ranking"].back()["marks"] = placing.marks;
  }
  for (const auto& [name, value] : standings.of_samples) document["samples"][name] = rounded(value);
  return document;
}

}  // namespace

Document to_document(const Leaderboard& leaderboard) {
  Document document{{"format", 1}, {"boards", Document::array()}, {"standings", Document::array()}};
  for (const Board& board : leaderboard.boards) document["boards"].push_back(board_document(board));
  for (const Standings& standings : leaderboard.standings)
    document["standings"].push_back(standings_document(standings));
  for (const WaitingEntry& one : leaderboard.waiting)
    document["waiting"].push_back(
        {{"team", one.team}, {"operator", one.operator_name}, {"backend", one.backend}, {"why", one.why}});
  if (!leaderboard.frozen_at.empty()) document["frozen_at"] = leaderboard.frozen_at;
  return document;
}

}  // namespace opjudge
