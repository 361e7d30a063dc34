// The leaderboard for spreadsheets: one row for each team on each board, and then the standings.
#include <fmt/format.h>

#include "scoring/reports.hpp"

namespace opjudge {
namespace {

// A spreadsheet takes a cell that begins with one of these, in either width, for a formula.
std::string text_cell(const std::string& text) {
  const Strings signs{"=", "+", "-", "@", "＝", "＋", "－", "＠"};
  const bool formula =
      std::ranges::any_of(signs, [&](const std::string& sign) { return trim(text).starts_with(sign); });
  return (formula ? "\"'" : "\"") + replace_all(printable(text), "\"", "\"\"") + "\"";
}

std::string number_cell(double value) { return value > 0 ? fmt::format("{}", rounded(value)) : ""; }

std::string csv_row(const std::string& start, const Placing& placing, const Ruling* ruling) {
  return fmt::format("{},{},{},{},{},{},{},{},{}\r\n", start, placing.rank ? std::to_string(*placing.rank) : "",
                     text_cell(placing.team), ruling != nullptr ? name_of(ruling->verdict) : "",
                     number_cell(placing.throughput), number_cell(placing.speedup), rounded(placing.points),
                     text_cell(join(placing.marks)), text_cell(ruling != nullptr ? ruling->reason : ""));
}

}  // namespace

// Without the BOM, Excel reads UTF-8 in the local code page.
std::string to_csv(const Leaderboard& leaderboard) {
  std::string text =
      "\xef\xbb\xbf"
      "table,operator,variant,backend,device,unit,rank,team,verdict,throughput,speedup,points,marks,reason\r\n";
  const Ruling accepted;
  for (const Board& board : leaderboard.boards) {
    const std::string start = fmt::format("{},{},{},{},{},{}", board.outdated ? "outdated" : "board",
                                          text_cell(board.operator_name), text_cell(board.variant),
                                          text_cell(board.backend), text_cell(board.device), text_cell(board.unit));
    for (const Placing& placing : board.ranking) text += csv_row(start, placing, &accepted);
    for (const Rejection& rejection : board.unranked)
      text += csv_row(start, {.team = rejection.team}, &rejection.ruling);
  }
  for (const Standings& standings : leaderboard.standings) {
    const std::string start =
        fmt::format("standings,,,{},{},", text_cell(standings.backend), text_cell(standings.device));
    for (const Placing& placing : standings.ranking) text += csv_row(start, placing, nullptr);
  }
  return text;
}

}  // namespace opjudge
