// The referee's own clock around a call, which each back end supplies. It stops only after it has taken a sample of
// the outputs, so no work that the answer needs can fall outside it.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>

#include "base/quantity.hpp"
#include "base/shared_page.hpp"
#include "harness/backends/word_sample.hpp"

namespace opjudge::device {

class SecondClock {
 public:
  struct Samples {
    WordSample inputs{};  // where there is a head start, these words are wrong until it ends
    OutputSample outputs{};
  };

  struct Reading {
    Microseconds elapsed{};
    Microseconds awaiting_places{};  // the part of that after the device had done the call
    Microseconds disturbed{};        // the device's time that other processes had between watch() and start()
    Microseconds unseen{};           // the part of that span which could not be watched
    Microseconds copying{};          // the least that it takes to send the host what the device sent it in the call
    bool was_queued = false;         // the runner said within the head start that it had queued the whole call
    bool left_no_copy = false;       // the runner said that no copy was under way when the call ended
    std::uint64_t digest = 0;
  };

  explicit SecondClock(const SharedPage& page);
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
