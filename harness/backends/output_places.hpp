// Where the outputs lie that a call has returned. The runner writes this to the page that it shares with the
// referee before the call ends, so that the second clock can sample them there. The referee trusts none of it.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <opjudge/call.hpp>
#include <span>
#include <vector>

#include "base/shared_page.hpp"

namespace opjudge::device {

// In bytes. opjudge_tasks/layout.py has the same fields.
struct OutputPlace {
  std::uint64_t buffer, offset, rows, row_bytes, pitch;
};

struct OutputPlaces {
  static constexpr std::uint64_t pending = UINT64_MAX;  // as the count, until the call has returned

  std::uint64_t count;
  OutputPlace list[max_call_buffers];
};

// The page begins with the clock's signals.
inline OutputPlaces* output_places_in(void* page) {
  constexpr std::size_t room_for_signals = 256;
  return reinterpret_cast<OutputPlaces*>(static_cast<std::byte*>(page) + room_for_signals);
}

inline void write_output_places(const SharedPage& page, std::span<const OutputPlace> places) {
  OutputPlaces& shared = *output_places_in(page.start());
  const std::size_t count = std::min<std::size_t>(places.size(), max_call_buffers);
  std::copy_n(places.begin(), count, shared.list);
  std::atomic_ref(shared.count).store(count, std::memory_order_release);
}

inline std::vector<OutputPlace> read_output_places(const SharedPage& page) {
  const OutputPlaces copy = *output_places_in(page.start());
  return {copy.list, copy.list + std::min<std::uint64_t>(copy.count, max_call_buffers)};
}

}  // namespace opjudge::device
