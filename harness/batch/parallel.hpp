// Runs independent compilations side by side.
#pragma once

#include <cstddef>
#include <functional>

namespace opjudge {

// work(i) for each i below count, on as many threads as cores and memory allow. tell(finished so far) is called
// by one thread at a time. The first exception is thrown again once all have stopped.
void in_parallel(std::size_t count, const std::function<void(std::size_t)>& work,
                 const std::function<void(std::size_t)>& tell, std::size_t spared_cores = 0);

std::size_t worker_count(std::size_t spared_cores = 0);

}  // namespace opjudge
