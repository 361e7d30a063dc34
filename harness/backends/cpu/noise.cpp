// What makes times on the CPU unsteady.
#include <fmt/format.h>

#include "base/files.hpp"
#include "base/text.hpp"
#include "harness/backends/instruments.hpp"

namespace opjudge::device {

std::vector<Diagnostic> sources_of_noise(const DeviceFacts&) {
  const std::string governor(trim(read_if_present("/sys/devices/system/cpu/cpu0/cpufreq/scaling_governor")));
  const bool steady = governor.empty() || governor == "performance";
  double load = 0;
  getloadavg(&load, 1);
  return {{"governor", governor.empty() ? "none is visible" : governor,
           steady ? "" : "run `cpupower frequency-set -g performance` as root"},
          {"other work", fmt::format("the load average is {:.1f}", load),
           load < 0.5 ? "" : "stop other programs while scoring on the CPU"}};
}

}  // namespace opjudge::device
