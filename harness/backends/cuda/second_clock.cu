// The second clock on an NVIDIA GPU, where contexts take turns. It runs on the GPU itself, so the host's noise is
// not in it. These kernels surround a call:
//
//   watch     notices who else has the GPU while the inputs are made
//   withhold  spoils words of the inputs, so that nothing can be worked out from them during the head start
//   hold      keeps the GPU for the head start, restores those words, and starts the clock; a runner that has
//             queued its whole call ends the head start early
//   stop      runs once the runner has signalled the end and left the GPU; stops the clock, and samples the outputs
#include "harness/backends/second_clock.hpp"

#include <thread>

#include "harness/backends/cuda/api.hpp"
#include "harness/backends/cuda/clock_kernels.cuh"
#include "harness/backends/cuda/host_link.hpp"
#include "harness/backends/cuda/signals.hpp"
#include "harness/backends/device.hpp"

namespace opjudge::device {
namespace {

using cuda::Marks;
using cuda::Nanoseconds;
using cuda::Signal;

constexpr const char* doing = "keeping the second clock";
// On a busy host a runner takes some milliseconds to get a core, which is not the submission's time.
constexpr std::chrono::milliseconds longest_waking{10};

Microseconds span(Nanoseconds from, Nanoseconds to) {
  return std::chrono::nanoseconds(static_cast<std::int64_t>(to - from));
}

template <class... Arguments>
void driver(const char* name, Arguments... arguments) {
  cuda::check(reinterpret_cast<CUresult (*)(Arguments...)>(cuda::required_symbol(name))(arguments...), doing);
}

CUcontext create_small_context() {
  CUcontext context = nullptr;
  driver("cuCtxCreate_v2", &context, 0U, CUdevice{gpu::chosen_device()});
  for (const CUlimit limit : {CU_LIMIT_STACK_SIZE, CU_LIMIT_MALLOC_HEAP_SIZE, CU_LIMIT_PRINTF_FIFO_SIZE})
    OPJUDGE_DRIVER(cuCtxSetLimit)(limit, 0);
  driver("cuCtxPopCurrent_v2", &context);
  return context;
}

// The stop kernel has a context of its own, whose state has always left the cache. The referee's usual one has just
// been saved, and would come back 3.5 us sooner after a call that leaves it in the cache.
class InStopContext {
 public:
  InStopContext() {
    static CUctx_st* const context = create_small_context();
    driver("cuCtxPushCurrent_v2", context);
  }
  InStopContext(const InStopContext&) = delete;
  InStopContext& operator=(const InStopContext&) = delete;
  ~InStopContext() {
    CUcontext context = nullptr;
    pop_(&context);
  }

 private:
  CUresult (*pop_)(CUcontext*) = reinterpret_cast<decltype(pop_)>(cuda::required_symbol("cuCtxPopCurrent_v2"));
};

const cuda::HostLink& host_link() {
  static const cuda::HostLink link(list().at(static_cast<std::size_t>(gpu::chosen_device())).identity);
  return link;
}

}  // namespace

struct SecondClock::State {
  cuda::Signals signals;
  Marks* marks = nullptr;
  cudaStream_t beside = nullptr;
  std::uint32_t ticket = 0;
  bool watching = false;
  std::optional<std::uint32_t> sent_to_host;

  explicit State(const SharedPage& page) : signals(page) {}

  void end_watch() const { static_cast<volatile Marks*>(marks)->watch_is_over = 1; }
  void queue_withholding(const WordSample& inputs) const { cuda::withhold_kernel<<<1, 1024>>>(inputs); }
  void queue_hold(std::chrono::nanoseconds longest, const WordSample& inputs) const {
    const cuda::HeadStart head_start{static_cast<Nanoseconds>(longest.count()), ticket,
                                     signals.on_device(Signal::queued), signals.on_device(Signal::started)};
    cuda::hold_kernel<<<1, cuda::warp_size + 512>>>(marks, head_start, inputs);
    cuda::check(cudaGetLastError(), doing);
  }
  void queue_stop(const OutputSample& outputs) const {
    const InStopContext context;
    signals.queue_wait_for(Signal::ended, ticket, nullptr);
    cuda::stop_kernel<<<1, WordSample::terms>>>(marks, outputs, output_places_in(signals.page_on_device()));
    cuda::check(cudaGetLastError(), doing);
  }
  void await_default_stream() const {
    for (const auto deadline = Clock::now() + Seconds{30}; cudaStreamQuery(nullptr) == cudaErrorNotReady;) {
      if (Clock::now() > deadline) throw Fault("the GPU did not come back to the referee");
      signals.give(Signal::ended, ticket);  // the runner may have taken it back
    }
    cuda::check(cudaStreamSynchronize(nullptr), doing);
  }
};

// The kernels are loaded now: behind a wait, loading one would never end.
SecondClock::SecondClock(const SharedPage& page) : state_(std::make_unique<State>(page)) {
  State& s = *state_;
  cuda::check(cudaHostAlloc(&s.marks, sizeof(Marks), cudaHostAllocMapped | cudaHostAllocPortable), doing);
  cuda::check(cudaStreamCreateWithFlags(&s.beside, cudaStreamNonBlocking), doing);
  host_link();
  s.queue_withholding({});
  s.queue_hold({}, {});
  stop();
  s.queue_stop({});
  read();
}

SecondClock::~SecondClock() {
  state_->end_watch();
  stop();
  cudaDeviceSynchronize();
  {
    const InStopContext context;
    cudaDeviceSynchronize();
  }
  cudaStreamDestroy(state_->beside);
  cudaFreeHost(state_->marks);
}

void SecondClock::watch() {
  state_->marks->watch_is_over = 0;
  cuda::watch_kernel<<<1, 1, 0, state_->beside>>>(state_->marks);
  state_->watching = true;
}

// The GPU idles for a moment between the watch and the hold, so that the hold begins a whole turn.
void SecondClock::start(const Samples& samples, std::uint32_t ticket, const std::function<void()>& wake_runner) {
  State& s = *state_;
  s.ticket = ticket;
  s.queue_withholding(samples.inputs);
  cuda::check(cudaStreamSynchronize(nullptr), doing);
  s.sent_to_host = s.watching ? host_link().sent() : std::nullopt;
  wake_runner();
  for (const auto deadline = Clock::now() + longest_waking;
       !s.signals.is_given(Signal::awake, ticket) && Clock::now() < deadline;)
    std::this_thread::yield();
  s.end_watch();
  cuda::check(cudaStreamSynchronize(s.beside), doing);
  s.queue_hold(cuda::head_start_under_referee, samples.inputs);
  s.queue_stop(samples.outputs);
  s.signals.give(Signal::armed, ticket);
}

// For a runner that has not signalled the end itself.
void SecondClock::stop() { state_->signals.give(Signal::ended, state_->ticket); }

SecondClock::Reading SecondClock::read() {
  State& s = *state_;
  s.await_default_stream();
  {
    const InStopContext context;
    s.await_default_stream();
  }
  const Marks& marks = *s.marks;
  Reading reading{.elapsed = span(marks.held_until, marks.stopped),
                  .awaiting_places = span(marks.came_back, marks.stopped),
                  .copying = host_link().time_to_send_since(s.sent_to_host),
                  .was_queued = marks.was_queued != 0,
                  .left_no_copy = s.signals.is_given(Signal::no_copy, s.ticket),
                  .digest = marks.digest};
  if (std::exchange(s.watching, false)) {
    reading.disturbed = span(0, marks.gaps);
    if (marks.watched_until != 0) reading.unseen = span(marks.watched_until, marks.held_from);
  }
  return reading;
}

}  // namespace opjudge::device
