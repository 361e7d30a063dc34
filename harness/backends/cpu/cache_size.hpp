// The size of the CPU's last-level cache.
#pragma once

#include <vector>

#include "base/quantity.hpp"

namespace opjudge::device {

// Over all of its instances that these cores use, unless OPJUDGE_CPU_CACHE_SIZE states it.
Bytes cache_size(const std::vector<std::size_t>& cores);

}  // namespace opjudge::device
