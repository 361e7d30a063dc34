// The rates that a device has lately reached. A shared CPU can run at half its speed for seconds, and a floor that
// was measured just then would raise everyone's points.
#pragma once

#include "base/files.hpp"

namespace opjudge {

// Returns `measured` and keeps it in `file`, unless the rate that was kept there within a day is far higher.
double usual_rate(const fs::path& file, double measured);

}  // namespace opjudge
