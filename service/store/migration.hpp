// Release 0.1.0 kept uploads, their files and their verdicts in the database. They belong in the record.
#pragma once

#include "service/store/database.hpp"

namespace opjudge::service {

// Copies them into the record, and changes nothing in the database. If it is cut short, it can be done again.
void copy_uploads_into_record(Database& database, const fs::path& results);

}  // namespace opjudge::service
