// Leaderboards and entries in Markdown.
#include <fmt/format.h>

#include "scoring/reports/reports.hpp"
#include "scoring/reports/text_report.hpp"

namespace opjudge {
namespace {

std::string markdown_row(const Strings& cells) {
  std::string row = "|";
  for (const std::string& cell : cells) row += " " + markdown_text(cell) + " |";
  return row + "\n";
}

// As in Table, a heading that begins with '>' makes its column flush right.
std::string markdown_head(Strings headings) {
  std::string rule = "|";
  for (std::string& heading : headings) {
    rule += heading.starts_with('>') ? " ---: |" : " --- |";
    if (heading.starts_with('>')) heading.erase(0, 1);
  }
  return "\n" + markdown_row(headings) + rule + "\n";
}

std::string rank_cell(const Placing& placing) { return placing.rank ? std::to_string(*placing.rank) : ""; }
std::string ratio_cell(double ratio) { return ratio > 0 ? figure(ratio) + "x" : ""; }

std::string board_markdown(const Board& board) {
  std::string text = "\n## " + markdown_text(title_of(board)) + "\n";
  if (!board.ranking.empty())
    text += markdown_head({">rank", "team", ">" + board.unit, ">speed-up", ">points", "marks"});
  for (const Placing& placing : board.ranking) {
    text += markdown_row({rank_cell(placing), placing.team, figure(placing.throughput), ratio_cell(placing.speedup),
                          fmt::format("{:.2f}", placing.points), placing.remarks()});
  }
  if (!board.unranked.empty()) text += markdown_head({"unranked", "verdict", "reason"});
  for (const auto& [team, status, seed] : board.unranked)
    text += markdown_row({team, name_of(status.verdict), status.reason});
  for (const std::string& label : board.skipped_cases)
    text += "\nSkipped, too large for the device: " + markdown_text(label) + "\n";
  return text;
}

}  // namespace

// A comment in the middle keeps a forge from making a mention or a link of the text.
std::string markdown_text(std::string_view text) {
  const std::string plain = printable(text);
  const auto in_word = [&](std::size_t i) {
    return i < plain.size() && std::isalnum(static_cast<unsigned char>(plain[i])) != 0;
  };
  std::string escaped;
  for (std::size_t i = 0; i < plain.size(); ++i) {
    const char c = plain[i];
    if (contains("\\`*[]<>|#&!~$", std::string_view(&c, 1)) || (c == '_' && !(in_word(i - 1) && in_word(i + 1))))
      escaped += '\\';
    escaped += c;
    if (c == '@' || (c == '#' && std::isdigit(plain[i + 1]) != 0) || (c == ':' && plain[i + 1] == '/') ||
        escaped.ends_with("www"))
      escaped += "<!-- -->";
  }
  return escaped;
}

std::string to_markdown(const std::string& title, const Leaderboard& leaderboard) {
  std::string text = "# " + markdown_text(title) + "\n";
  if (!leaderboard.frozen_at.empty())
    text += "\nFrozen: it shows only what arrived by " + leaderboard.frozen_at + ".\n";
  if (!leaderboard.waiting.empty()) text += "\n" + markdown_text(describe_waiting(leaderboard.waiting)) + ".\n";
  for (const Standings& standings : leaderboard.standings) {
    text += fmt::format("\n## Standings on {} ({})\n", markdown_text(standings.backend),
                        markdown_text(standings.device));
    text += markdown_head({">rank", "team", ">points"});
    for (const Placing& placing : standings.ranking)
      text += markdown_row({rank_cell(placing), placing.team, fmt::format("{:.2f}", placing.points)});
  }
  for (const Board& board : leaderboard.boards) text += board_markdown(board);
  return text;
}

std::string to_markdown(const Entry& entry) {
  std::string text = fmt::format("### {} on {}: {}\n", markdown_text(entry.team + "/" + entry.source.file),
                                 markdown_text(entry.device), name_of(entry.status.verdict));
  if (!entry.status.reason.empty()) text += "\nReason: " + markdown_text(entry.status.reason) + "\n";
  for (const VariantResult& variant : entry.variants) {
    if (variant.cases.empty()) continue;
    Strings headings = case_headings(variant.cases.front().subject);
    headings.insert(headings.begin(), "variant");
    headings.insert(headings.end(), {">time us", ">" + entry.unit, ">speed-up", ">of floor"});
    text += markdown_head(headings);
    for (const CaseResult& result : variant.cases) {
      Strings cells = case_cells(result.subject);
      cells.insert(cells.begin(), variant.variant);
      cells.insert(cells.end(), {figure(result.time_us), figure(result.throughput), ratio_cell(result.speedup()),
                                 share_text(result.share_of_floor())});
      text += markdown_row(cells);
    }
  }
  for (const std::string& warning : entry.warnings) text += "\nWarning: " + markdown_text(warning) + "\n";
  return text;
}

}  // namespace opjudge
