// What a back end supplies to its referee alone, besides the primitives of <opjudge/primitives.hpp>.
#pragma once

#include <cstddef>

namespace opjudge::device {

// Reads memory once, as fast as the device can, and writes nothing. With no bytes it is an empty launch.
void plain_read(const std::byte* memory, std::size_t bytes);

// Gives the scratch pool's idle memory back.
void trim_scratch();

struct Habits {
  double noise_goal;        // sampling may stop at this relative half-width of the median's interval
  std::size_t cache_turns;  // how many times the cache's size must be read to evict it
  std::size_t probe_bytes;  // enough to measure the memory's bandwidth
};
Habits habits();

}  // namespace opjudge::device
