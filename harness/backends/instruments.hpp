// What a back end supplies to its referee alone, besides the primitives of <opjudge/primitives.hpp>.
#pragma once

#include <cstddef>
#include <functional>
#include <opjudge/task.hpp>

#include "harness/backends/facts.hpp"
#include "harness/backends/kernel_launches.hpp"
#include "harness/backends/ranked_clock.hpp"

namespace opjudge::device {

// Reads memory once, as fast as the device can, and writes nothing. With no bytes it is an empty launch.
void plain_read(const std::byte* memory, std::size_t bytes);

// Copies within the device, as fast as it can.
void plain_copy(std::byte* to, const std::byte* from, std::size_t bytes);

// Keeps the device's fastest units for that arithmetic busy, and returns how many operations they do.
// A device that has both kinds runs its matrix units or its ordinary ones.
double peak_work(Arithmetic arithmetic, bool matrix_units);

// False if the device has faster instructions for it than peak_work uses. Its rate then bounds nothing.
bool reaches_peak(Arithmetic arithmetic);

// What would make times on this device unsteady.
std::vector<Diagnostic> sources_of_noise(const DeviceFacts& facts);

// What the device is, beyond its DeviceFacts, and how it is now.
std::vector<Figure> describe();
std::vector<Figure> vitals(const DeviceFacts& facts);
// The rates of copies of that size: within the device, and to and from the host where that is another memory.
std::vector<Figure> copy_rates(std::size_t bytes);

// Frees whatever a submission has pinned in the cache.
void unpin_cache();

// Gives the scratch pool's idle memory back.
void trim_scratch();

struct TimingSettings {
  double noise_goal;              // sampling may stop at this relative half-width of the median's interval
  Microseconds sampling_budget;   // a case may take two more samples for each time that its floor fits in this
  double rest_factor;             // how long to idle after heavy arithmetic, for each second of it
  std::size_t cache_turns;        // how many times the cache's size must be read to evict it
  std::size_t probe_bytes;        // enough to measure the memory's bandwidth
  std::size_t probe_cache_turns;  // if not 0, so is that many times the cache's size
  Microseconds clock_margin;      // by this and 2%, the second clock may read more than the runner's
  Microseconds calibration_call;  // how long a trusted call must be for the second clock's cost to be the usual one
  Microseconds forgers_saving;    // of that cost, what a runner saves by not reading its own clock
  double floor_share = 1;         // of the time that the measured rates give, since a shared machine's rates vary
  RankedClock ranked_clock = RankedClock::agreed;
  Microseconds longest_bare_call{0};  // 0 where no call can be bare
  bool fences_every_call = true;      // to its return, but for those that calibrate the clock
  // What an empty kernel is made to read in one. Events read about that, but differently in each context.
  Microseconds launch_in_bare_call = Microseconds::max();
  Microseconds provable_time{0};  // no shorter time earns more than this one does
};
TimingSettings timing_settings();

}  // namespace opjudge::device
