// The referee's own clock around a call, which each back end supplies. It stops only after it has taken a sample of
// the outputs, so no work that the answer needs can fall outside it.
#pragma once

#include <cstdint>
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

// Words of the outputs, at places that the runner cannot know. The sum of the terms is their digest.
struct OutputSample {
  static constexpr unsigned terms = 512;

  const std::uint32_t* starts[max_call_buffers];
  std::uint64_t words[max_call_buffers];
  unsigned outputs;
  std::uint64_t salt;

  OPJUDGE_HD std::uint64_t term(unsigned index) const {
    if (outputs == 0) return 0;
    const std::uint64_t drawn = scramble(scramble(salt + index));
    return scramble(drawn + starts[index % outputs][drawn % words[index % outputs]]);
  }
};

class SecondClock {
 public:
  struct Reading {
    Microseconds elapsed{};
    Microseconds disturbed{};  // the device's time that other processes had between watch() and start()
    Microseconds unseen{};     // the part of that span which could not be watched
    std::uint64_t digest = 0;
  };

  explicit SecondClock(const SharedWord& flag);
  SecondClock(const SecondClock&) = delete;
  SecondClock& operator=(const SecondClock&) = delete;
  ~SecondClock();

  // Optional, before the inputs are filled.
  void watch();
  // Just before the runner wakes.
  void start(const OutputSample& sample, std::uint32_t ticket);
  // As soon as it has reported, or failed to.
  void stop();
  // Once it is frozen again.
  Reading read();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace opjudge::device
