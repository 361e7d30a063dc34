// The runner's side of a call on an NVIDIA GPU; second_clock.cu is the referee's. Events on the default stream miss
// work on a non-blocking stream. So the start is made to precede, and the end to follow, everything in the context.
#include <atomic>
#include <optional>
#include <thread>

#include "harness/backends/cuda/api.hpp"
#include "harness/backends/cuda/call_steps.hpp"
#include "harness/backends/cuda/signals.hpp"
#include "harness/backends/device.hpp"

namespace opjudge::device {
namespace {

using cuda::Signal;

// cuCtxWaitEvent and cuCtxRecordEvent came with CUDA 12.5.
using ContextEvent = CUresult (*)(CUcontext, CUevent);
ContextEvent find(const char* name) { return reinterpret_cast<ContextEvent>(cuda::symbol(name)); }

constexpr const char* doing = "running the call";

}  // namespace

struct ContextFence::State {
  gpu::Event start, stop;
  gpu::Event mark{cudaEventDisableTiming};
  ContextEvent wait_for = find("cuCtxWaitEvent");
  ContextEvent record = find("cuCtxRecordEvent");
  CUcontext context = nullptr;
  std::optional<cuda::Signals> signals;
  cudaStream_t beside = nullptr;
  cuda::CallSteps steps;
  std::atomic<std::optional<std::uint32_t>> ticket_of_bare_call;  // until its end is signalled

  void hold_all_streams_until(const gpu::Event& event) const {
    cuda::check(cudaEventRecord(event.get(), nullptr), doing);
    if (wait_for == nullptr) return cuda::check(cudaEventSynchronize(event.get()), doing);
    cuda::check(wait_for(context, event.get()), doing);
  }

  // An older driver cannot hold the submission's streams, so there only the calls that calibrate the clock are
  // bare.
  void hold_streams_without_blocking() const {
    if (wait_for != nullptr) return hold_all_streams_until(mark);
    cuda::check(cudaEventRecord(mark.get(), nullptr), doing);
    cuda::check(cudaStreamWaitEvent(beside, mark.get()), doing);
  }

  void join_all_streams() const {
    if (record == nullptr) return cuda::check(cudaDeviceSynchronize(), doing);
    cuda::check(record(context, mark.get()), doing);
    cuda::check(cudaStreamWaitEvent(nullptr, mark.get()), doing);
  }

  // A copy needs no turn on the GPU, so without this wait it would read the inputs during the head start.
  void queue_wait_for_referee(std::uint32_t ticket) const {
    const cuda::Signals& shared = signals.value();
    shared.give(Signal::awake, ticket);
    while (!shared.is_given(Signal::armed, ticket)) std::this_thread::yield();
    shared.queue_wait_for(Signal::started, ticket, nullptr);
    hold_streams_without_blocking();
    // Nobody reads this signal again. But with only one stream behind the wait, an H100 starts the call 5 to 7 us
    // later than with two, and a forger could save that by leaving out the wait.
    shared.queue_giving(Signal::awake, ticket, beside);
  }

  void end(std::uint32_t ticket, cudaStream_t stream) const {
    signals.value().queue_giving(Signal::ended, ticket, stream);
    signals.value().give(Signal::queued, ticket);
  }

  // The signal overtakes the call, and the referee then waits only for the GPU.
  void end_bare_call() {
    const std::optional<std::uint32_t> ticket = ticket_of_bare_call.exchange(std::nullopt);
    if (!ticket) return;
    if (steps.has_no_copy_under_way()) signals.value().give(Signal::no_copy, *ticket);
    end(*ticket, beside);
  }
};

ContextFence::ContextFence() : state_(std::make_unique<State>()) {
  cuda::check(OPJUDGE_DRIVER(cuCtxGetCurrent)(&state_->context), "finding the context");
}

ContextFence::~ContextFence() = default;

std::string ContextFence::method() {
  return find("cuCtxRecordEvent") != nullptr ? "GPU timer, head start" : "GPU timer, device synchronization";
}

void ContextFence::signal_completion_on(const SharedPage& page) {
  state_->signals.emplace(page);
  int highest = 0;
  cuda::check(cudaDeviceGetStreamPriorityRange(nullptr, &highest), doing);
  cuda::check(cudaStreamCreateWithPriority(&state_->beside, cudaStreamNonBlocking, highest), doing);
}

void ContextFence::queue_idle_kernel(std::chrono::nanoseconds duration) { cuda::queue_wait(duration); }

// After the head start, the way back from the last step would be timed, and a forger could signal before it.
void ContextFence::note_step(HostStep step) try {
  if (state_->steps.note(step)) state_->end_bare_call();
} catch (const std::exception&) {
  return;  // this runs inside the driver, and the synchronization after the call finds the same fault
}

Microseconds ContextFence::time(const std::function<void()>& call, const Cue& cue) {
  State& s = *state_;
  const bool is_clocked = cue.clocking != Clocking::none;
  if (is_clocked) s.queue_wait_for_referee(cue.ticket);
  if (cue.clocking == Clocking::bare) {
    s.ticket_of_bare_call = cue.ticket;
    s.steps.begin_call();
    call();
    s.end_bare_call();
    s.steps.end_call(true);
    cuda::check(cudaDeviceSynchronize(), doing);
    return {};
  }
  // Under a referee, an empty kernel keeps the start event back until this context has the GPU.
  if (cue.head_start) cuda::queue_wait(s.signals ? std::chrono::microseconds{0} : cuda::head_start);
  s.hold_all_streams_until(s.start);
  s.steps.begin_call();
  call();
  s.steps.end_call(false);
  s.join_all_streams();
  cuda::check(cudaEventRecord(s.stop.get(), nullptr), doing);
  if (is_clocked) s.end(cue.ticket, nullptr);
  cuda::check(cudaDeviceSynchronize(), doing);
  float milliseconds = 0;
  cuda::check(cudaEventElapsedTime(&milliseconds, s.start.get(), s.stop.get()), doing);
  return Microseconds{1000.0 * milliseconds};
}

}  // namespace opjudge::device
