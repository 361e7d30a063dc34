// Sees the kernels that a call runs: for a profile, to find its last, and to tell a Python submission's own from
// a library's.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "harness/backends/cue.hpp"
#include "harness/backends/facts.hpp"

namespace opjudge::device {

struct LaunchListener {
  // `launcher` finds the path of the shared library that asked for the launch, which takes a while.
  std::function<void(const char* kernel, const std::function<std::string()>& launcher)> before_kernel{};
  std::function<void(HostStep)> after_step;
};

// From now on, tells of every launch and other step, in the thread that makes it. It costs the device no time.
// Both throw Unavailable where there is no way to see that.
void listen_to_launches(LaunchListener listener);
// What the device does during `work`, in order.
std::vector<Activity> trace(const std::function<void()>& work);

// Only after listen_to_launches().
void pause_listening(bool is_paused);

// A profiler that was started around this process looks only at `work`.
void show_to_profiler(const std::function<void()>& work);

}  // namespace opjudge::device
