// The referee's own clock around a call, which each back end supplies. It stops only after it has taken a sample of
// the outputs, so no work that the answer needs can fall outside it.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <opjudge/backends/portable.hpp>
#include <opjudge/call.hpp>

#include "base/quantity.hpp"
#include "base/shared_word.hpp"

namespace opjudge::device {

OPJUDGE_HD inline std::uint64_t scramble(std::uint64_t x) {
  x = (x ^ x >> 32U) * 0x9e3779b97f4a7c15ULL;
  return x ^ x >> 29U;
}

// Words of some buffers, at places that the runner cannot know. The sum of the terms is their digest.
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
  OPJUDGE_HD std::uint32_t* place(unsigned index) const {
    const Rows& rows = parts[index % count];
    const std::uint64_t position = secret(index) % (rows.count * rows.row_bytes);
    std::byte* byte = rows.start + position / rows.row_bytes * rows.pitch + position % rows.row_bytes;
    return reinterpret_cast<std::uint32_t*>(byte - reinterpret_cast<std::uintptr_t>(byte) % sizeof(std::uint32_t));
  }
  OPJUDGE_HD std::uint64_t term(unsigned index) const {
    return count == 0 ? 0 : scramble(secret(index) + *place(index));
  }
};

class SecondClock {
 public:
  struct Samples {
    WordSample inputs{};  // where there is a head start, these words are wrong until it ends
    WordSample outputs{};
  };

  struct Reading {
    Microseconds elapsed{};
    Microseconds disturbed{};  // the device's time that other processes had between watch() and start()
    Microseconds unseen{};     // the part of that span which could not be watched
    Microseconds copying{};    // the least that it takes to send the host what the device sent it in the call
    bool was_queued = false;   // the runner said within the head start that it had queued the whole call
    std::uint64_t digest = 0;
  };

  explicit SecondClock(const SharedWord& flag);
  SecondClock(const SecondClock&) = delete;
  SecondClock& operator=(const SecondClock&) = delete;
  ~SecondClock();

  // Optional, before the inputs are filled.
  void watch();
  void start(const Samples& samples, std::uint32_t ticket, const std::function<void()>& wake_runner);
  // As soon as the runner has reported, or failed to.
  void stop();
  // Once it is frozen again.
  Reading read();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace opjudge::device
