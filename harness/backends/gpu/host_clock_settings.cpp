// How the referee measures on a GPU whose second clock is the host's.
#include "harness/backends/instruments.hpp"

namespace opjudge::device {

TimingSettings timing_settings() {
  return {.noise_goal = 0.002,
          .sampling_budget = Microseconds{150},
          .rest_factor = 3,
          .cache_turns = 5,
          .probe_bytes = std::size_t{2} << 30U,
          .clock_margin = Microseconds{100},
          .calibration_call = Microseconds{200}};
}

// No card has shown that peak_work keeps its units busy.
bool reaches_peak(Arithmetic /*arithmetic*/) { return false; }

void unpin_cache() {}

}  // namespace opjudge::device
