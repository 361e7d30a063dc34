// Packs a results folder with all that it needs on another machine.
#pragma once

#include "harness/judge/observer.hpp"

namespace opjudge::service {

// As a tar archive compressed with gzip, which holds one folder of the same name. The folder may be in use, and is
// not changed. Returns the number of files.
std::size_t write_backup(const fs::path& results, const fs::path& file, Observer& observer);

}  // namespace opjudge::service
