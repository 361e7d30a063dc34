// Gives a submission's threads stacks of one size, whatever `ulimit -s` was where opjudge started.
#pragma once

#include <functional>

namespace opjudge {

// For the threads that start from now on, and for this one as far as the hard limit allows.
void set_stack_sizes();

// Runs `body` in this thread, on a stack that no resource limit bounds. `body` must neither return nor throw.
// `on_overflow` is called in a signal handler, just before SIGSEGV ends the process.
[[noreturn]] void run_on_own_stack(const std::function<void()>& body, void (*on_overflow)());

}  // namespace opjudge
