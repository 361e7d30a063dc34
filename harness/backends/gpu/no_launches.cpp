// For the back ends that cannot see kernel launches.
#include "base/errors.hpp"
#include "harness/backends/kernel_launches.hpp"

namespace opjudge::device {

constexpr const char* cannot_see = "this back end cannot see which kernels a call launches";

void listen_to_launches(LaunchListener /*listener*/) { throw Unavailable(cannot_see); }  // NOLINT(performance-*)
void pause_listening(bool /*is_paused*/) {}
std::vector<Activity> trace(const std::function<void()>& /*work*/) { throw Unavailable(cannot_see); }
void show_to_profiler(const std::function<void()>& work) { work(); }

}  // namespace opjudge::device
