// HIP has no event that covers non-blocking streams, so the device is synchronized before the stop event. The
// host's launching then counts.
#include <hip/hip_runtime_api.h>

#include "harness/backends/gpu/runtime.hpp"

namespace opjudge::device {

struct ContextFence::State {
  gpu::Event start, stop;
};

ContextFence::ContextFence() : state_(std::make_unique<State>()) {}
ContextFence::~ContextFence() = default;

std::string ContextFence::method() { return "events, device synchronization"; }

void ContextFence::signal_completion_on(const SharedWord& /*flag*/) {}

Microseconds ContextFence::time(const std::function<void()>& call, bool /*head_start*/, std::uint32_t /*ticket*/) {
  const char* doing = "running the call";
  const auto mark = [&](const gpu::Event& event) {
    gpu::check(hipEventRecord(event.get(), nullptr), doing);
    gpu::check(hipEventSynchronize(event.get()), doing);
  };
  mark(state_->start);
  call();
  gpu::check(hipDeviceSynchronize(), doing);
  mark(state_->stop);
  float milliseconds = 0;
  gpu::check(hipEventElapsedTime(&milliseconds, state_->start.get(), state_->stop.get()), doing);
  return Microseconds{1000.0 * milliseconds};
}

}  // namespace opjudge::device
