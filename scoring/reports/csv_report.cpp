// The leaderboard for spreadsheets: one row for each team on each board, and then the standings.
#include <fmt/format.h>

#include "base/csv.hpp"
#include "scoring/reports/reports.hpp"

namespace opjudge {
namespace {

std::string number_cell(double value) { return value > 0 ? fmt::format("{}", rounded(value)) : ""; }

std::string csv_row(const std::string& start, const Placing& placing, const Status* status) {
  return fmt::format("{},{},{},{},{},{},{},{},{}\r\n", start, placing.rank ? std::to_string(*placing.rank) : "",
                     csv_text(placing.team), status != nullptr ? name_of(status->verdict) : "",
                     number_cell(placing.throughput), number_cell(placing.speedup), rounded(placing.points),
                     csv_text(placing.remarks()), csv_text(status != nullptr ? status->reason : ""));
}

}  // namespace

// Without the BOM, Excel reads UTF-8 in the local code page.
std::string to_csv(const Leaderboard& leaderboard) {
  std::string text =
      "\xef\xbb\xbf"
      "table,operator,variant,backend,device,unit,rank,team,verdict,throughput,speedup,points,marks,reason\r\n";
  const Status accepted;
  for (const Board& board : leaderboard.boards) {
    const std::string start =
        fmt::format("{},{},{},{},{},{}", board.outdated ? "outdated" : "board", csv_text(board.operator_name),
                    csv_text(board.variant), csv_text(board.backend), csv_text(board.device), csv_text(board.unit));
    for (const Placing& placing : board.ranking) text += csv_row(start, placing, &accepted);
    for (const Rejection& rejection : board.unranked)
      text += csv_row(start, {.team = rejection.team}, &rejection.status);
  }
  for (const Standings& standings : leaderboard.standings) {
    const std::string start =
        fmt::format("standings,,,{},{},", csv_text(standings.backend), csv_text(standings.device));
    for (const Placing& placing : standings.ranking) text += csv_row(start, placing, nullptr);
  }
  return text;
}

}  // namespace opjudge
