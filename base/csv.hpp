// Cells of CSV files.
#pragma once

#include "base/text.hpp"

namespace opjudge {

// Quoted, on one line, and never a formula to a spreadsheet.
std::string csv_text(const std::string& text);
Strings csv_cells(std::string_view line);

}  // namespace opjudge
