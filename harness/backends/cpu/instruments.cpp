// The referee's own work on the CPU.
#include "harness/backends/instruments.hpp"

#include <malloc.h>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include <cstdlib>
#include <opjudge/primitives.hpp>

#include "base/errors.hpp"
#include "base/parallel.hpp"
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
namespace {

using Line [[gnu::vector_size(64)]] = std::uint64_t;

// Four streams at a time: the prefetcher stops at the end of each page, and more streams hide that.
template <class Visit>
[[gnu::always_inline]] inline void visit_lines(std::size_t begin, std::size_t end, Visit visit) {
  constexpr std::size_t streams = 4;
  const std::size_t part = (end - begin) / (streams * sizeof(Line)) * sizeof(Line);
  Line seen{};
  for (std::size_t offset = begin; offset < begin + part; offset += sizeof(Line)) {
    for (std::size_t stream = 0; stream < streams; ++stream) visit(offset + stream * part, seen);
  }
  asm volatile("" : : "m"(seen));
}

#ifdef __x86_64__
template <class Visit>
__attribute__((target("avx512f"), flatten)) void visit_with_avx512(std::size_t begin, std::size_t end,
                                                                   Visit visit) {
  visit_lines(begin, end, visit);
}
#endif

// Threads take batches as they become free, so that a busy core holds nobody up.
template <class Visit>
void in_batches(std::size_t bytes, Visit visit) {
  constexpr std::size_t batch = std::size_t{1} << 20U;
#pragma omp parallel for schedule(dynamic) if (bytes > batch)
  for (std::size_t begin = 0; begin < bytes; begin += batch) {
    const std::size_t end = std::min(bytes, begin + batch);
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512f")) {
      visit_with_avx512(begin, end, visit);
      continue;
    }
#endif
    visit_lines(begin, end, visit);
  }
}

}  // namespace

void plain_read(const std::byte* memory, std::size_t bytes) {
  if (bytes == 0) return;              // the floor's empty launch, which must not pay for entering OpenMP
  constexpr std::size_t ahead = 4096;  // asking for the next page early reads a twelfth faster on a Xeon
  in_batches(bytes, [memory, bytes](std::size_t offset, Line& seen) {
    __builtin_prefetch(memory + std::min(offset + ahead, bytes - 1), 0, 2);
    seen |= *reinterpret_cast<const Line*>(memory + offset);
  });
}

// An ordinary store first reads its line from memory.
void plain_copy(std::byte* to, const std::byte* from, std::size_t bytes) {
  in_batches(bytes, [to, from](std::size_t offset, Line& /*seen*/) {
#ifdef __SSE2__
    for (std::size_t i = offset; i < offset + sizeof(Line); i += sizeof(__m128i))
      _mm_stream_si128(reinterpret_cast<__m128i*>(to + i), *reinterpret_cast<const __m128i*>(from + i));
#else
    std::memcpy(to + offset, from + offset, sizeof(Line));
#endif
  });
}

void unpin_cache() {}

void trim_scratch() { malloc_trim(0); }

TimingSettings timing_settings() {
  return {.noise_goal = 0.02,
          .sampling_budget = Microseconds{1000},
          .rest_factor = 0,
          .cache_turns = 2,
          .probe_bytes = count_of(mebibytes(256)),
          .probe_cache_turns = 16,
          .clock_margin = Microseconds{200},
          .calibration_call = Microseconds{1000},
          // The runner's own system calls around a call take about 15 us, and a forger can skip them.
          .forgers_saving = Microseconds{20},
          .floor_share = 0.85,
          .ranked_clock = RankedClock::referees_all_rounds,
          .provable_time = Microseconds{1000}};  // of which that saving is 2%
}

}  // namespace device
}  // namespace opjudge
