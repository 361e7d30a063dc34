// Independent pieces of work, side by side.
#pragma once

#include <cstddef>
#include <functional>
#include <vector>

namespace opjudge {

// The numbers of those that the calling thread may run on, in ascending order.
std::vector<std::size_t> allowed_cores();

// How many of them the control groups let this process keep busy.
std::size_t usable_cores();

// work(i) for each i below count, on all usable cores. The first exception is thrown again once all have stopped.
void in_parallel(std::size_t count, const std::function<void(std::size_t)>& work);

}  // namespace opjudge
