// What opjudge can see of a MetaX card beyond its times, which is little.
#include "harness/backends/device.hpp"
#include "harness/backends/instruments.hpp"

namespace opjudge::device {

void show_to_profiler(const std::function<void()>& work) { work(); }

std::vector<Activity> trace(const std::function<void()>& /*work*/) {
  throw Unavailable("opjudge traces no kernels on MACA");
}

std::vector<Figure> vitals(const DeviceFacts& facts) {
  return {{"memory in use", static_cast<double>(count_of(facts.memory) - count_of(free_memory())),
           Figure::Unit::bytes}};
}

std::vector<Diagnostic> sources_of_noise(const DeviceFacts& /*facts*/) { return {}; }

}  // namespace opjudge::device
