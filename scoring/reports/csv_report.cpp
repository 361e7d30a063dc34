// The leaderboard for spreadsheets: one row for each team on each board, and then the standings.
#include <fmt/format.h>

#include "base/csv.hpp"
#include "scoring/reports/reports.hpp"

namespace opjudge {
namespace {

std::string number_cell(double value) { return value > 0 ? fmt::format("{}", rounded(value)) : ""; }

using Figures = std::vector<std::pair<std::string, double>>;

Figures figures_of(const Placing& placing) {
  Figures figures;
  for (std::size_t p = 0; p < placing.fast_p.size(); ++p)
    figures.emplace_back(fmt::format("fast_{}", p), placing.fast_p[p]);
  return figures;
}

// KernelBench's scores, which only a contest with its problems has.
class ScoreColumns {
 public:
  explicit ScoreColumns(const Leaderboard& leaderboard) {
    for (const Standings& standings : leaderboard.standings) {
      for (const Placing& placing : standings.ranking) add(figures_of(placing));
      add(standings.of_samples);
    }
  }

  std::string headings() const { return names_.empty() ? "\r\n" : "," + join(names_, ",") + "\r\n"; }

  std::string end_of_row(const Figures& figures = {}) const {
    std::string cells;
    for (const std::string& name : names_) {
      const auto figure = std::ranges::find(figures, name, &Figures::value_type::first);
      cells += figure == figures.end() ? "," : fmt::format(",{}", rounded(figure->second));
    }
    return cells + "\r\n";
  }

 private:
  void add(const Figures& figures) {
    for (const auto& [name, value] : figures) {
      if (!contains(names_, name)) names_.push_back(name);
    }
  }

  Strings names_;
};

std::string csv_row(const std::string& start, const Placing& placing, const Status* status) {
  return fmt::format("{},{},{},{},{},{},{},{},{}", start, placing.rank ? std::to_string(*placing.rank) : "",
                     csv_text(placing.team), status != nullptr ? name_of(status->verdict) : "",
                     number_cell(placing.throughput), number_cell(placing.speedup), rounded(placing.points),
                     csv_text(placing.remarks()), csv_text(status != nullptr ? status->reason : ""));
}

}  // namespace

// Without the BOM, Excel reads UTF-8 in the local code page.
std::string to_csv(const Leaderboard& leaderboard) {
  const ScoreColumns scores(leaderboard);
  std::string text =
      "\xef\xbb\xbf"
      "table,operator,variant,backend,device,unit,rank,team,verdict,throughput,speedup,points,marks,reason" +
      scores.headings();
  const Status accepted;
  for (const Board& board : leaderboard.boards) {
    const std::string start =
        fmt::format("{},{},{},{},{},{}", board.outdated ? "outdated" : "board", csv_text(board.operator_name),
                    csv_text(board.variant), csv_text(board.backend), csv_text(board.device), csv_text(board.unit));
    for (const Placing& placing : board.ranking) text += csv_row(start, placing, &accepted) + scores.end_of_row();
    for (const Rejection& rejection : board.unranked)
      text += csv_row(start, {.team = rejection.team}, &rejection.status) + scores.end_of_row();
  }
  for (const Standings& standings : leaderboard.standings) {
    const std::string start =
        fmt::format("standings,,,{},{},", csv_text(standings.backend), csv_text(standings.device));
    for (const Placing& placing : standings.ranking)
      text += csv_row(start, placing, nullptr) + scores.end_of_row(figures_of(placing));
    if (standings.of_samples.empty()) continue;
    text += fmt::format("samples,,,{},{},,,,,,,,,", csv_text(standings.backend), csv_text(standings.device)) +
            scores.end_of_row(standings.of_samples);
  }
  return text;
}

}  // namespace opjudge
