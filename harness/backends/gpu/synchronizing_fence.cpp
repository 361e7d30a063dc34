// Where the runtime has no event that covers non-blocking streams, the device is synchronized before the stop
// event. The host's launching then counts.
#include <array>

#include "harness/backends/gpu/runtime.hpp"

namespace opjudge::device {

struct ContextFence::State {
  gpu::Event start, stop;
  device::Mapping word = gpu::plain_memory(4, 4);
  std::array<cudaStream_t, 5>
      streams{};  // the default one, and as many as HIP has hardware queues for streams to share
};

// The runtime makes a queue when a stream is first used, with system calls that a runner may no longer make by
// then. The streams stay, so that their queues do.
ContextFence::ContextFence() : state_(std::make_unique<State>()) {
  const char* doing = "making the device's queues";
  for (cudaStream_t& stream : state_->streams) {
    if (&stream != state_->streams.data()) gpu::check(cudaStreamCreate(&stream), doing);
    gpu::check(cudaMemsetAsync(state_->word.memory.get(), 0, 4, stream), doing);
  }
  int word = 0;
  gpu::check(cudaMemcpy(&word, state_->word.memory.get(), sizeof word, cudaMemcpyDefault), doing);
  time([] {}, {});
}

ContextFence::~ContextFence() = default;

std::string ContextFence::method() { return "events, device synchronization"; }

void ContextFence::signal_completion_on(const SharedPage& /*page*/) {}

void ContextFence::note_step(HostStep /*step*/) {}
void ContextFence::pause_steps_with(const std::function<void(bool)>& /*pause*/) {}
void ContextFence::pause_steps(bool /*is_paused*/) {}

void ContextFence::queue_idle_kernel(std::chrono::nanoseconds /*duration*/) {}

Microseconds ContextFence::time(const std::function<void()>& call, const Cue& /*cue*/) {
  const char* doing = "running the call";
  const auto mark = [&](const gpu::Event& event) {
    gpu::check(cudaEventRecord(event.get(), nullptr), doing);
    gpu::check(cudaEventSynchronize(event.get()), doing);
  };
  // Work of our own first makes the device switch to this process, also in the calls that calibrate the second
  // clock.
  gpu::check(cudaMemsetAsync(state_->word.memory.get(), 0, 4, nullptr), doing);
  mark(state_->start);
  call();
  gpu::check(cudaDeviceSynchronize(), doing);
  mark(state_->stop);
  float milliseconds = 0;
  gpu::check(cudaEventElapsedTime(&milliseconds, state_->start.get(), state_->stop.get()), doing);
  return Microseconds{1000.0 * milliseconds};
}

}  // namespace opjudge::device
