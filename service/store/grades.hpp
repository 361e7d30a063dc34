// A row for each team or person, for a grade book.
#pragma once

#include "base/document.hpp"
#include "harness/queue/scheduler/device_pool.hpp"

namespace opjudge::service {

enum class RowFor : unsigned char { team, person };

// A list of objects that all have the same keys. Teams that sent nothing have 0 points. Throws Unavailable while
// a judging waits that could change it.
Document read_grades(const fs::path& results, Observer& observer, const DeviceChoice& devices = {},
                     RowFor row_for = RowFor::team);

// UTF-8 with a BOM, for Excel.
std::string rows_to_csv(const Document& rows);

}  // namespace opjudge::service
