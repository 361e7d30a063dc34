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

Strings csv_cells(std::string_view line) { return csv_rows(line, ',').front().cells; }

std::vector<CsvRow> csv_rows(std::string_view text, char separator) {
  std::vector<CsvRow> rows{{1, {""}}};
  int line = 1;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text.substr(i, 2) == "\r\n") continue;
    const char c = text[i] == '\r' ? '\n' : text[i];
    line += c == '\n' ? 1 : 0;
    bool& quoted = rows.back().has_open_quote;
    Strings& cells = rows.back().cells;
    if (quoted && text.substr(i, 2) == "\"\"") {
      cells.back() += text[i++];
    } else if (c == '"' && (quoted || trim(cells.back()).empty())) {
      quoted = !quoted;
    } else if (c == separator && !quoted) {
      cells.emplace_back();
    } else if (c == '\n' && !quoted) {
      rows.push_back({line, {""}});
    } else {
      cells.back() += c;
    }
  }
  return rows;
}

}  // namespace opjudge
