// A row for each team, for a grade book.
#pragma once

#include "base/document.hpp"
#include "harness/queue/scheduler/device_pool.hpp"

namespace opjudge::service {

// A list of objects that all have the same keys. Teams that sent nothing have 0 points. Throws Unavailable while
// a judging waits that could change it.
Document read_grades(const fs::path& results, Observer& observer, const DeviceChoice& devices = {});

// UTF-8 with a BOM, for Excel.
std::string rows_to_csv(const Document& rows);

}  // namespace opjudge::service
