// The MACA contest's own report, written from an entry.
#pragma once

#include "base/files.hpp"
#include "scoring/entry/entry.hpp"

namespace opjudge {

// RESULTS/contest-format/<device>/<team>/<operator>_performance.yaml, for an accepted entry of one of that
// contest's operators. For a rejected one, an older file is removed.
void write_performance_file(const fs::path& results, const Entry& entry);

}  // namespace opjudge
