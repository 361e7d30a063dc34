// The tables of `opjudge baseline`.
#pragma once

#include <string>
#include <vector>

#include "harness/referee/protocol.hpp"
#include "scoring/table.hpp"

namespace opjudge::cli {

struct BaselineCell {
  std::string backend;
  std::string device;
  Case subject;
  BaselineResult result;
};

// One variant on the CPU and on one GPU. A side that was not asked for is `skipped` with no reason.
struct BaselineRow {
  std::string operator_name;
  std::string variant;
  BaselineCell cpu, gpu;
};

struct BaselineReport {
  std::vector<BaselineRow> rows;
  Strings gemm_variants;
  std::vector<std::vector<BaselineCell>> gemm;  // by device, then by variant
  bool queued = false;

  std::string text(const Palette& palette) const;
  Document document() const;
  // Something was measured, and nothing was wrong.
  bool sound() const;
};

}  // namespace opjudge::cli
