// Aligned text tables.
#include "scoring/reports/table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace opjudge {

std::string Palette::paint(Ink ink, std::string_view text) const {
  constexpr std::array<int, 6> codes{0, 1, 2, 32, 33, 31};
  if (!colour || ink == Ink::plain) return printable(text);
  return fmt::format("\x1b[{}m{}\x1b[0m", codes[static_cast<std::size_t>(ink)], printable(text));
}

Ink ink_of(Verdict verdict) {
  if (verdict == Verdict::accepted) return Ink::green;
  return Status{verdict, ""}.failed() && verdict != Verdict::judge_error ? Ink::red : Ink::yellow;
}

std::string figure(double value) {
  const int whole_digits = value > 0 ? static_cast<int>(std::floor(std::log10(value * 1.00005))) + 1 : 4;
  return fmt::format("{:.{}f}", value, std::clamp(4 - whole_digits, 0, 6));
}

std::string share_text(double share) {
  if (!std::isfinite(share) || share <= 0) return "-";
  return share < 0.001 ? "<0.1%" : fmt::format("{:.1f}%", 100 * share);
}

Table::Table(const Strings& headings) {
  Strings cells;
  for (const std::string& heading : headings) {
    flush_right_.push_back(heading.starts_with('>'));
    cells.push_back(heading.substr(flush_right_.back() ? 1 : 0));
  }
  add(cells, Ink::bold);
}

void Table::add(const Strings& cells, Ink ink) {
  Row& row = rows_.emplace_back(Row{Strings(flush_right_.size()), ink});
  for (std::size_t i = 0; i < cells.size(); ++i) row.cells.at(i) = printable(cells[i]);
}

std::string Table::render(const Palette& palette) const {
  std::vector<std::size_t> widths(flush_right_.size());
  for (const Row& row : rows_) {
    for (std::size_t i = 0; i < widths.size(); ++i) widths[i] = std::max(widths[i], display_width(row.cells[i]));
  }
  std::string text;
  for (const Row& row : rows_) {
    std::string line;
    for (std::size_t i = 0; i < widths.size(); ++i) {
      const std::string padding(widths[i] - display_width(row.cells[i]), ' ');
      line += "  " + (flush_right_[i] ? padding + row.cells[i] : row.cells[i] + padding);
    }
    line.erase(line.find_last_not_of(' ') + 1);
    text += palette.paint(row.ink, line) + "\n";
  }
  return text;
}

}  // namespace opjudge
