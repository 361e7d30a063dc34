// Events on the default stream miss work on a non-blocking stream. So the start event is made to precede, and the
// stop event to follow, everything in the context.
#include <optional>

#include "harness/backends/cuda/api.hpp"
#include "harness/backends/device.hpp"

namespace opjudge::device {
namespace {

// cuCtxWaitEvent and cuCtxRecordEvent came with CUDA 12.5.
using ContextEvent = CUresult (*)(CUcontext, CUevent);
ContextEvent find(const char* name) { return reinterpret_cast<ContextEvent>(cuda::symbol(name)); }

}  // namespace

struct ContextFence::State {
  gpu::Event start, stop;
  gpu::Event everything{cudaEventDisableTiming};
  ContextEvent wait_for = find("cuCtxWaitEvent");
  ContextEvent record = find("cuCtxRecordEvent");
  CUcontext context = nullptr;
  std::optional<cuda::CompletionFlag> flag;
};

ContextFence::ContextFence() : state_(std::make_unique<State>()) {
  cuda::check(OPJUDGE_DRIVER(cuCtxGetCurrent)(&state_->context), "finding the context");
}

ContextFence::~ContextFence() = default;

std::string ContextFence::method() {
  return find("cuCtxRecordEvent") != nullptr ? "events, context fence" : "events, device synchronization";
}

void ContextFence::signal_completion_on(const SharedWord& flag) { state_->flag.emplace(flag); }

Microseconds ContextFence::time(const std::function<void()>& call, bool head_start, std::uint32_t ticket) {
  const State& s = *state_;
  const char* doing = "running the call";
  // Under a referee, an empty kernel keeps the start event back until this context has the GPU.
  if (head_start) cuda::queue_wait(s.flag ? std::chrono::microseconds{0} : cuda::head_start);
  cuda::check(cudaEventRecord(s.start.get(), nullptr), doing);
  if (s.record != nullptr) {
    cuda::check(s.wait_for(s.context, s.start.get()), doing);
    call();
    cuda::check(s.record(s.context, s.everything.get()), doing);
    cuda::check(cudaStreamWaitEvent(nullptr, s.everything.get()), doing);
  } else {
    cuda::check(cudaEventSynchronize(s.start.get()), doing);
    call();
    cuda::check(cudaDeviceSynchronize(), doing);
  }
  cuda::check(cudaEventRecord(s.stop.get(), nullptr), doing);
  if (s.flag) {
    s.flag->queue_write(ticket);
    s.flag->set_queued(true);
  }
  cuda::check(cudaDeviceSynchronize(), doing);
  float milliseconds = 0;
  cuda::check(cudaEventElapsedTime(&milliseconds, s.start.get(), s.stop.get()), doing);
  return Microseconds{1000.0 * milliseconds};
}

}  // namespace opjudge::device
