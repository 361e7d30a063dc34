// The words by which a referee, its runner and their streams keep in step during a clocked call.
#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>

#include "base/shared_page.hpp"

namespace opjudge::cuda {

// In their order within a call, but for the first.
enum class Signal : unsigned char {
  ended,    // the clock may stop, once the GPU is free
  awake,    // the runner is about to make the call
  armed,    // the referee has queued its clock
  queued,   // the runner has queued the whole call
  started,  // the head start is over, and the inputs are whole
  no_copy,  // the runner knows that the call has left no copy under way
};

// A signal is given by writing the call's ticket to its word. A stream needs no kernel to write or await one, and
// so no turn on the GPU.
class Signals {
 public:
  explicit Signals(const SharedPage& page);
  Signals(const Signals&) = delete;
  Signals& operator=(const Signals&) = delete;
  ~Signals();

  void give(Signal signal, std::uint32_t ticket) const { *on_host(signal) = ticket; }
  bool is_given(Signal signal, std::uint32_t ticket) const { return *on_host(signal) == ticket; }
  void queue_giving(Signal signal, std::uint32_t ticket, cudaStream_t stream) const;
  void queue_wait_for(Signal signal, std::uint32_t ticket, cudaStream_t stream) const;
  std::uint32_t* on_device(Signal signal) const { return on_device_ + static_cast<int>(signal); }
  void* page_on_device() const { return on_device_; }

 private:
  volatile std::uint32_t* on_host(Signal signal) const { return on_host_ + static_cast<int>(signal); }

  std::uint32_t* on_host_;
  std::uint32_t* on_device_ = nullptr;
};

}  // namespace opjudge::cuda
