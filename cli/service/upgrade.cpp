// Brings a folder that an earlier release has served up to date, for whichever command opens it first.
#include "cli/command.hpp"
#include "service/store/database.hpp"

namespace opjudge::cli {

void move_uploads_into_record(const fs::path& results) { const service::Database migrated(results); }

}  // namespace opjudge::cli
