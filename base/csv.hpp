// Cells of CSV files.
#pragma once

#include "base/text.hpp"

namespace opjudge {

// Quoted, on one line, and never a formula to a spreadsheet.
std::string csv_text(const std::string& text);
Strings csv_cells(std::string_view line);

struct CsvRow {
  int line = 1;  // on which it begins
  Strings cells;
  bool has_open_quote = false;  // then it has swallowed the rest of the text
};

// Lines may end in CR, LF or both, and a quoted cell may span several.
std::vector<CsvRow> csv_rows(std::string_view text, char separator);

}  // namespace opjudge
