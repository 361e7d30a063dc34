// The tables of `opjudge baseline`.
#pragma once

#include <string>

#include "harness/inspect/baseline.hpp"
#include "scoring/reports/table.hpp"

namespace opjudge::cli {

std::string baseline_text(const BaselineReport& report, const Palette& palette);
Document baseline_document(const BaselineReport& report);

}  // namespace opjudge::cli
