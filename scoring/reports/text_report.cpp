// Entries and leaderboards for a terminal.
#include "scoring/reports/text_report.hpp"

#include <fmt/format.h>

#include "base/quantity.hpp"

#include "scoring/reports/reports.hpp"

namespace opjudge {
namespace {

std::string times(double ratio) { return ratio > 0 ? figure(ratio) + "x" : "-"; }

std::string status_text(const Status& status, const Palette& palette) {
  const std::string verdict = palette.paint(ink_of(status.verdict), name_of(status.verdict));
  return status.reason.empty() ? verdict : verdict + ": " + printable(status.reason);
}

std::string skipped_text(const Strings& cases) {
  std::string text;
  for (const std::string& label : cases) text += "  skipped, too large for the device: " + printable(label) + "\n";
  return text;
}

std::string provable_text(const std::vector<CaseResult>& cases) {
  const auto too_short = std::ranges::find_if(cases, [](const CaseResult& result) {
    return result.credited(result.time_us) > result.time_us ||
           result.credited(result.reference_us) > result.reference_us;
  });
  if (too_short == cases.end()) return "";
  return fmt::format("  For points and speed-ups, a time under {0:g} us counts as {0:g} us, the reference's too.\n",
                     too_short->provable_us);
}

std::string cases_text(const VariantResult& variant, const std::string& unit, const Palette& palette) {
  if (variant.cases.empty()) return "";
  Strings headings = case_headings(variant.cases.front().subject);
  headings.insert(headings.end(), {">time us", ">noise", ">" + unit, ">speed-up", ">of floor"});
  const bool shares =
      std::ranges::any_of(variant.cases, [](const CaseResult& result) { return result.own_share.has_value(); });
  if (shares) headings.emplace_back(">own kernels");
  Table table(headings);
  for (const CaseResult& result : variant.cases) {
    Strings cells = case_cells(result.subject);
    cells.insert(cells.end(), {figure(result.time_us), share_text(result.noise), figure(result.throughput),
                               times(result.speedup()), share_text(result.share_of_floor())});
    if (shares) cells.push_back(result.own_share ? fmt::format("{:.0f}%", 100 * *result.own_share) : "-");
    table.add(cells);
  }
  return table.render(palette) + provable_text(variant.cases);
}

std::string checked_text(const Checked& checked) {
  if (checked.empty()) return "";
  return printable(fmt::format("Checked {} in {}{}{}.{}{}", counted(checked.shapes, "shape"),
                               counted(checked.calls, "call"), checked.suite.empty() ? "" : ", on the suite ",
                               checked.suite, checked.note.empty() ? "" : " ", checked.note)) +
         "\n";
}

std::string rank_text(const Placing& placing) { return placing.rank ? std::to_string(*placing.rank) : "-"; }

Ink placing_ink(const Placing& placing) {
  return !placing.rank ? Ink::dim : placing.rank == 1 ? Ink::green : Ink::plain;
}

std::string board_text(const Board& board, const Palette& palette) {
  const std::string title = title_of(board);
  const bool in_seconds = !board.ranking.empty() && board.ranking.front().seconds > 0;
  Table table({">rank", "team", in_seconds ? ">seconds" : ">" + board.unit, ">speed-up", ">points", ""});
  for (const Placing& placing : board.ranking) {
    table.add({rank_text(placing), placing.team,
               in_seconds ? fmt::format("{:.4g}", placing.seconds) : figure(placing.throughput),
               times(placing.speedup), fmt::format("{:.2f}", placing.points), placing.remarks()},
              placing_ink(placing));
  }
  std::string text = palette.paint(Ink::bold, title) + "\n" + (board.ranking.empty() ? "" : table.render(palette));
  for (const auto& [team, status, seed] : board.unranked)
    text += "  " + printable(team) + "  " + status_text(status, palette) + "\n";
  return text + skipped_text(board.skipped_cases);
}

bool has_fast_p(const Standings& standings) {
  return std::ranges::any_of(standings.ranking, [](const Placing& placing) { return !placing.fast_p.empty(); });
}

std::string standings_text(const Standings& standings, const Palette& palette) {
  const std::size_t shares = has_fast_p(standings) ? 3 : 0;
  Strings headings{">rank", "team", ">points"};
  for (std::size_t p = 0; p < shares; ++p) headings.push_back(fmt::format(">fast_{}", p));
  headings.emplace_back();
  Table table(headings);
  for (const Placing& placing : standings.ranking) {
    Strings cells{rank_text(placing), placing.team, fmt::format("{:.2f}", placing.points)};
    for (std::size_t p = 0; p < shares; ++p)
      cells.push_back(placing.fast_p.empty() ? "-" : fmt::format("{:.3f}", placing.fast_p[p]));
    cells.push_back(placing.remarks());
    table.add(cells, placing_ink(placing));
  }
  Strings figures;
  for (const auto& [name, value] : standings.of_samples) figures.push_back(fmt::format("{} {:.3f}", name, value));
  return palette.paint(Ink::bold, fmt::format("standings on {} ({})", standings.backend, standings.device)) + "\n" +
         table.render(palette) + (figures.empty() ? "" : "  across the samples: " + join(figures) + "\n");
}

}  // namespace

std::string title_of(const Board& board) {
  return fmt::format("{} {} on {} ({}){}", board.operator_name, board.variant, board.backend, board.device,
                     board.outdated ? ", under earlier rules" : "");
}

Strings case_headings(const Case& subject) {
  Strings headings;
  for (const Parameter& parameter : subject.parameters)
    headings.push_back((parameter.word.empty() ? ">" : "") + parameter.name);
  headings.emplace_back("dataset");
  return headings;
}

Strings case_cells(const Case& subject) {
  Strings cells;
  for (const Parameter& p : subject.parameters) cells.push_back(p.word.empty() ? format_count(p.value) : p.word);
  cells.push_back(subject.dataset);
  return cells;
}

std::string to_text(const Entry& entry, const Palette& palette) {
  std::string text = palette.paint(Ink::bold, fmt::format("{}/{} on {} ({})", entry.team, entry.source.file,
                                                          entry.backend, entry.device)) +
                     "\n";
  for (const VariantResult& variant : entry.variants) {
    if (entry.variants.size() > 1 && !variant.left_out &&
        (variant.status.accepted() || variant.status.reason != entry.status.reason)) {
      text += printable(variant.variant) + " " + status_text(variant.status, palette) + "\n";
    }
    text += cases_text(variant, entry.unit, palette) + skipped_text(variant.skipped_cases);
  }
  text += checked_text(entry.checked);
  for (const std::string& warning : entry.warnings)
    text += palette.paint(Ink::yellow, "warning: " + warning) + "\n";
  const bool is_default = entry.status.accepted() && entry.implementation == "DEFAULT_REF_IMPL";
  return text + status_text(entry.status, palette) + (is_default ? " (DEFAULT_REF_IMPL)" : "") + "\n";
}

std::string to_text(const Leaderboard& leaderboard, const Palette& palette) {
  Strings parts;
  for (const Board& board : leaderboard.boards) parts.push_back(board_text(board, palette));
  // With one board a device, the standings would only repeat it.
  if (leaderboard.boards.size() > leaderboard.standings.size() ||
      std::ranges::any_of(leaderboard.standings, has_fast_p)) {
    for (const Standings& standings : leaderboard.standings) parts.push_back(standings_text(standings, palette));
  }
  if (!leaderboard.waiting.empty()) parts.push_back(printable(describe_waiting(leaderboard.waiting)) + ".\n");
  return join(parts, "\n");
}

}  // namespace opjudge
