// Cells of CSV files.
#include "base/csv.hpp"

namespace opjudge {

// A spreadsheet takes a cell that begins with one of these, in either width, for a formula.
std::string csv_text(const std::string& text) {
  const Strings signs{"=", "+", "-", "@", "＝", "＋", "－", "＠"};
  const bool formula =
      std::ranges::any_of(signs, [&](const std::string& sign) { return trim(text).starts_with(sign); });
  return (formula ? "\"'" : "\"") + replace_all(printable(text), "\"", "\"\"") + "\"";
}

Strings csv_cells(std::string_view line) {
  Strings cells(1);
  bool quoted = false;
  for (std::size_t i = 0; i < line.size(); ++i) {
    if (quoted && line.substr(i, 2) == "\"\"") {
      cells.back() += line[i++];
    } else if (line[i] == '"') {
      quoted = !quoted;
    } else if (line[i] == ',' && !quoted) {
      cells.emplace_back();
    } else if (line[i] != '\r') {
      cells.back() += line[i];
    }
  }
  return cells;
}

}  // namespace opjudge
