// An exclusive lock on a file, which the system frees if its holder dies.
#pragma once

#include "base/descriptor.hpp"
#include "base/files.hpp"

namespace opjudge {

// Makes the file if need be. Without `wait`, the result is empty while another holds the lock.
Descriptor lock_file(const fs::path& path, bool wait = true);

}  // namespace opjudge
