// The runner's side of a call on an NVIDIA GPU; second_clock.cu is the referee's. Events on the default stream miss
// work on a non-blocking stream. So the start is made to precede, and the end to follow, everything in the context.
#include <atomic>
#include <mutex>
#include <optional>
#include <thread>
#include <utility>

#include "harness/backends/cuda/api.hpp"
#include "harness/backends/cuda/call_steps.hpp"
#include "harness/backends/cuda/counting_cost.hpp"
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
  // A call may end inside one of the runtime's functions, and so the end uses only the driver's.
  decltype(&cuStreamWaitEvent) wait_in_stream = OPJUDGE_DRIVER(cuStreamWaitEvent);
  decltype(&cuEventRecord) record_in_stream = OPJUDGE_DRIVER(cuEventRecord);
  CUcontext context = nullptr;
  std::optional<cuda::Signals> signals;
  cudaStream_t beside = nullptr;
  cuda::CallSteps steps;
  cuda::CountingCost counting_cost;
  std::function<void(bool)> pause_steps;
  bool are_steps_paused = false;
  Cue cue;
  std::atomic<bool> has_ended = true;
  std::mutex ending;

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
    cuda::check(wait_in_stream(nullptr, mark.get(), 0), doing);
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

  void signal_end(cudaStream_t stream) const {
    signals.value().queue_giving(Signal::ended, cue.ticket, stream);
    signals.value().give(Signal::queued, cue.ticket);
  }

  // The signal overtakes the call, and the referee then waits only for the GPU.
  void end_bare_call() const {
    if (steps.has_no_copy_under_way()) signals.value().give(Signal::no_copy, cue.ticket);
    signal_end(beside);
  }

  void end_fenced_call() const {
    join_all_streams();
    cuda::check(record_in_stream(stop.get(), nullptr), doing);
    if (cue.clocking != Clocking::none) signal_end(nullptr);
  }

  // The last step may be another thread's. The caller must not read the stop event before that thread records it.
  void end_once() {
    const std::scoped_lock lock(ending);
    if (has_ended.exchange(true)) return;
    cue.clocking == Clocking::bare ? end_bare_call() : end_fenced_call();
  }

  // A call whose steps are not told is taken to leave a copy under way only if the last counted one did.
  void run(const std::function<void()>& call) {
    has_ended = false;
    if (are_steps_paused) {
      call();
      return end_once();
    }
    steps.begin_call();
    counting_cost.begin_call();
    call();
    counting_cost.end_call(Clock::now());
    end_once();
    steps.end_call(may_end_early(cue.clocking));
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
  State& s = *state_;
  if (s.steps.note(step) && may_end_early(s.cue.clocking)) s.end_once();
  s.counting_cost.note(step, s.signals.value().is_given(Signal::started, s.cue.ticket), Clock::now());
} catch (const std::exception&) {
  state_->has_ended = false;  // this runs inside the driver, so it is tried again when the call returns
}

void ContextFence::pause_steps_with(const std::function<void(bool)>& pause) { state_->pause_steps = pause; }

void ContextFence::pause_steps(bool is_paused) {
  State& s = *state_;
  if (s.pause_steps && std::exchange(s.are_steps_paused, is_paused) != is_paused) s.pause_steps(is_paused);
}

Microseconds ContextFence::time(const std::function<void()>& call, const Cue& cue) {
  State& s = *state_;
  const bool is_bare = cue.clocking == Clocking::bare;
  pause_steps(may_end_early(cue.clocking) && s.counting_cost.is_too_high());
  if (cue.clocking != Clocking::none) s.queue_wait_for_referee(cue.ticket);
  if (!is_bare) {
    // Under a referee, an empty kernel keeps the start event back until this context has the GPU.
    if (cue.head_start) cuda::queue_wait(s.signals ? std::chrono::microseconds{0} : cuda::head_start);
    s.hold_all_streams_until(s.start);
  }
  s.cue = cue;
  s.run(call);
  cuda::check(cudaDeviceSynchronize(), doing);
  if (is_bare) return {};
  float milliseconds = 0;
  cuda::check(cudaEventElapsedTime(&milliseconds, s.start.get(), s.stop.get()), doing);
  return Microseconds{1000.0 * milliseconds};
}

}  // namespace opjudge::device
