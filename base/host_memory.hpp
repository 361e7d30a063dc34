// The machine's memory, within the limit of a container.
#pragma once

#include "base/quantity.hpp"

namespace opjudge {

Bytes total_memory();
Bytes available_memory();

}  // namespace opjudge
