// How the referee measures on an NVIDIA GPU.
#include "harness/backends/cuda/api.hpp"
#include "harness/backends/instruments.hpp"

namespace opjudge::device {

void unpin_cache() {
  static const bool can_pin = gpu::attribute(cudaDevAttrMaxPersistingL2CacheSize) > 0;
  if (can_pin) cuda::check(cudaCtxResetPersistingL2Cache(), "clearing the cache");
}

TimingSettings timing_settings() {
  // Without it, a copy on a stream of the submission's own would read the inputs during a bare call's head start.
  static const bool can_hold_all_streams = cuda::symbol("cuCtxWaitEvent") != nullptr;
  return {.noise_goal = 0.001,
          .sampling_budget = Microseconds{150},
          .rest_factor = 3,
          .cache_turns = 5,
          .probe_bytes = std::size_t{2} << 30U,
          // A call that waits for the GPU signals its end up to 16 us late. A disturbance costs at least 60 us.
          .clock_margin = Microseconds{25},
          .calibration_call = Microseconds{0},
          .forgers_saving = Microseconds{1},
          .ranked_clock = RankedClock::referees_last_round,
          .longest_bare_call = Microseconds{1800},  // a turn on the GPU lasts 2.1 ms
          .fences_every_call = !can_hold_all_streams,
          .launch_in_bare_call = Microseconds{3.5}};
}

// From compute capability 10, the matrix units have instructions that peak_work does not use.
bool reaches_peak(Arithmetic arithmetic) {
  return arithmetic == Arithmetic::f64 || gpu::attribute(cudaDevAttrComputeCapabilityMajor) < 10;
}

}  // namespace opjudge::device
