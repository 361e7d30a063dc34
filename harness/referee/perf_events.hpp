// Counts what the CPU does during a call, with Linux's perf_event.
#pragma once

#include <functional>

#include "harness/backends/instruments.hpp"

namespace opjudge {

// Over all of this process's threads, in user mode. Events that the machine lacks are left out. Throws Unavailable,
// before the work begins, if it can count none.
std::vector<Figure> count_perf_events(const std::function<void()>& work);

}  // namespace opjudge
