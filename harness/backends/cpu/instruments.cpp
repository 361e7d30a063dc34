// The referee's own work on the CPU.
#include "harness/backends/instruments.hpp"

#include <malloc.h>

#include <cstdlib>
#include <opjudge/primitives.hpp>

#include "base/errors.hpp"
#include "base/quantity.hpp"

namespace opjudge {

void* device_allocate(std::size_t bytes) {
  void* memory = std::aligned_alloc(256, (bytes / 256 + 1) * 256);
  if (memory == nullptr) throw OutOfMemory("cannot allocate " + format_bytes(Bytes{bytes}) + " of host memory");
  return memory;
}

void device_free(void* memory) noexcept { std::free(memory); }

void copy_bytes(void* to, const void* from, std::size_t bytes) {
  if (bytes > 0) std::memcpy(to, from, bytes);
}

namespace device {

void plain_read(const std::byte* memory, std::size_t bytes) {
  // Four pages at a time: the prefetcher stops at the end of each, and more streams hide that. A tile is of cache
  // lines, so that a stream is long enough for the prefetcher to get ahead.
  constexpr std::size_t line = 16;
  constexpr std::size_t streams = 4;
  const auto* words = reinterpret_cast<const std::uint32_t*>(memory);
  detail::for_each_tile(bytes / (line * sizeof *words), [words](std::size_t begin, std::size_t end) {
    const std::size_t part = line * (end - begin) / streams;
    std::uint32_t seen = 0;
    for (std::size_t i = line * begin; i < line * begin + part; ++i) {
      seen |= words[i] | words[i + part] | words[i + 2 * part] | words[i + 3 * part];
    }
    asm volatile("" : : "r"(seen));
  });
}

void unpin_cache() {}

void trim_scratch() { malloc_trim(0); }

TimingSettings timing_settings() {
  return {.noise_goal = 0.02,
          .sampling_budget = Microseconds{1000},
          .rest_factor = 0,
          .cache_turns = 2,
          .probe_bytes = std::size_t{256} << 20U,
          .clock_margin = Microseconds{200},
          .calibration_call = Microseconds{1000}};
}

}  // namespace device
}  // namespace opjudge
