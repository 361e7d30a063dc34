// Counts what the CPU does during a call, with Linux's perf_event.
#pragma once

#include <sys/types.h>

#include <functional>

#include "harness/backends/instruments.hpp"

namespace opjudge {

// Over all of a process's threads, in user mode. Events that the machine lacks are left out. Throws Unavailable,
// before the work begins, if it can count none.
std::vector<Figure> count_perf_events(pid_t process, const std::function<void()>& work);

}  // namespace opjudge
