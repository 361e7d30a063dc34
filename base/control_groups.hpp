// The limits of this process's control groups, of version 1 or 2. Every group above its own counts too.
#pragma once

#include <optional>

#include "base/files.hpp"
#include "base/quantity.hpp"

namespace opjudge {

// Each is empty where there is no limit. `process` is its folder under /proc.
std::optional<Bytes> memory_limit_of_groups(const fs::path& process = "/proc/self");
std::optional<double> cores_allowed_by_groups(const fs::path& process = "/proc/self");

}  // namespace opjudge
