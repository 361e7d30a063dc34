// Independent pieces of work, side by side.
#pragma once

#include <cstddef>
#include <functional>

namespace opjudge {

// Those that this process may run on.
std::size_t usable_cores();

// work(i) for each i below count, on all usable cores. The first exception is thrown again once all have stopped.
void in_parallel(std::size_t count, const std::function<void(std::size_t)>& work);

}  // namespace opjudge
