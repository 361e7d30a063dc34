// Words of a call's buffers, at places that the runner cannot know.
#pragma once

#include <cstdint>
#include <opjudge/backends/portable.hpp>
#include <opjudge/call.hpp>
#include <span>

#include "harness/backends/output_places.hpp"

namespace opjudge::device {

OPJUDGE_HD inline std::uint64_t scramble(std::uint64_t x) {
  x = (x ^ x >> 32U) * 0x9e3779b97f4a7c15ULL;
  return x ^ x >> 29U;
}

// The sum of the terms is the words' digest.
struct WordSample {
  static constexpr unsigned terms = 512;

  // A buffer is one row.
  struct Rows {
    std::byte* start = nullptr;
    std::uint64_t row_bytes = 0, count = 1, pitch = 0;
  };

  Rows parts[max_call_buffers];
  unsigned count = 0;
  std::uint64_t salt = 0;

  OPJUDGE_HD std::uint64_t secret(unsigned index) const { return scramble(scramble(salt + index)); }
  OPJUDGE_HD std::uint32_t* place_in(const Rows& rows, unsigned index) const {
    const std::uint64_t position = secret(index) % (rows.count * rows.row_bytes);
    std::byte* byte = rows.start + position / rows.row_bytes * rows.pitch + position % rows.row_bytes;
    return reinterpret_cast<std::uint32_t*>(byte - reinterpret_cast<std::uintptr_t>(byte) % sizeof(std::uint32_t));
  }
  OPJUDGE_HD std::uint64_t term_in(const Rows& rows, unsigned index) const {
    return rows.row_bytes == 0 ? 0 : scramble(secret(index) + *place_in(rows, index));
  }
  OPJUDGE_HD std::uint32_t* place(unsigned index) const { return place_in(parts[index % count], index); }
  OPJUDGE_HD std::uint64_t term(unsigned index) const {
    return count == 0 ? 0 : term_in(parts[index % count], index);
  }
};

// Of the outputs that the runner has returned, or with none of those, of the outputs' buffers.
struct OutputSample {
  struct Memory {
    std::byte* start = nullptr;
    std::uint64_t bytes = 0;
  };

  WordSample of_buffers;
  Memory shared[max_call_buffers];  // where a returned output may lie
  unsigned shared_count = 0;        // 0 where submissions only fill their outputs

  // Empty, unless all of the place is shared.
  OPJUDGE_HD WordSample::Rows rows_at(const OutputPlace& place) const {
    if (place.buffer >= shared_count || place.row_bytes == 0 || place.row_bytes > place.pitch) return {};
    const Memory& memory = shared[place.buffer];
    if (place.offset > memory.bytes || place.row_bytes > memory.bytes - place.offset) return {};
    if (place.rows - 1 > (memory.bytes - place.offset - place.row_bytes) / place.pitch) return {};
    return {memory.start + place.offset, place.row_bytes, place.rows, place.pitch};
  }

  WordSample at(std::span<const OutputPlace> places) const {
    if (shared_count == 0 || places.empty()) return of_buffers;
    WordSample sample{.salt = of_buffers.salt};
    for (const OutputPlace& place : places) sample.parts[sample.count++] = rows_at(place);
    return sample;
  }

  // That of at(), for a kernel that reads the places from the page, where the runner may be changing them.
  OPJUDGE_HD std::uint64_t term(unsigned index, const volatile OutputPlaces& places) const {
    const std::uint64_t count = shared_count == 0 ? 0 : places.count;
    if (count == 0 || count > max_call_buffers) return of_buffers.term(index);
    const volatile OutputPlace& place = places.list[index % count];
    return of_buffers.term_in(rows_at({place.buffer, place.offset, place.rows, place.row_bytes, place.pitch}),
                              index);
  }
};

}  // namespace opjudge::device
