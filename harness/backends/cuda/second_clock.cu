// The second clock on an NVIDIA GPU, where contexts take turns. It runs on the GPU itself, so the host's noise is
// not in it. The referee queues three things before it wakes the runner:
//
//   hold   keeps the GPU for the head start, so that no kernel of the runner's can begin, and then starts the
//          clock; a runner that has queued its whole call ends the head start early
//   wait   for the runner's ticket on the completion flag, which leaves the GPU to the runner
//   stop   stops the clock, and samples the outputs
#include "harness/backends/second_clock.hpp"

#include "harness/backends/cuda/api.hpp"
#include "harness/backends/cuda/timer.cuh"
#include "harness/backends/device.hpp"

namespace opjudge::device {
namespace {

using cuda::Nanoseconds;

// Longer than any turn of a polling loop, and shorter than any two switches of context.
constexpr Nanoseconds least_gap = 15'000;
// Loading a kernel waits for all that run, the watcher too.
constexpr Nanoseconds longest_watch = 100'000'000;

// In host memory, written by the kernels.
struct Marks {
  unsigned watch_is_over;
  Nanoseconds gaps, watched_until, held_from, held_until, stopped;
  unsigned long long digest;
};

__global__ void watch_kernel(volatile Marks* marks) {
  const Nanoseconds start = cuda::now();
  Nanoseconds last = start;
  Nanoseconds gaps = 0;
  for (bool over = false; !over;) {
    over = marks->watch_is_over != 0;
    const Nanoseconds time = cuda::now();
    if (time - last > 4 * least_gap) gaps += time - last;  // each turn reads host memory
    last = time;
    if (!over && last - start > longest_watch + gaps) {
      last = 0;
      break;
    }
  }
  marks->gaps = gaps;
  marks->watched_until = last;
}

// If the GPU is taken from it, the clock starts from that moment. A read of host memory can take long enough to
// look like that, so a second warp does the reading. A lie about `queued` only starts the clock sooner.
__global__ void hold_kernel(Marks* marks, Nanoseconds longest, const volatile std::uint32_t* queued) {
  __shared__ volatile bool over;
  if (threadIdx.x == 0) over = false;
  __syncthreads();
  const Nanoseconds start = cuda::now();
  if (threadIdx.x == 32) {
    while (!over && *queued == 0 && cuda::now() - start < longest) {
    }
    over = true;
  }
  if (threadIdx.x != 0) return;
  Nanoseconds last = start;
  for (Nanoseconds time = start; !over && time - last < least_gap; time = cuda::now()) last = time;
  over = true;
  marks->held_from = start;
  marks->held_until = last;
}

__global__ void stop_kernel(Marks* marks, const __grid_constant__ OutputSample sample) {
  __shared__ unsigned long long digest;
  const Nanoseconds stopped = cuda::now();  // the GPU is the referee's from here on
  if (threadIdx.x == 0) digest = 0;
  __syncthreads();
  unsigned long long term = sample.term(threadIdx.x);
  for (int distance = 16; distance > 0; distance /= 2) term += __shfl_down_sync(~0U, term, distance);
  if (threadIdx.x % 32 == 0) atomicAdd(&digest, term);
  __syncthreads();
  if (threadIdx.x != 0) return;
  marks->stopped = stopped;
  marks->digest = digest;
}

Microseconds span(Nanoseconds from, Nanoseconds to) {
  return std::chrono::nanoseconds(static_cast<std::int64_t>(to - from));
}

constexpr const char* doing = "keeping the second clock";

}  // namespace

struct SecondClock::State {
  const SharedWord& word;
  cuda::CompletionFlag flag{word};
  Marks* marks = nullptr;
  cudaStream_t beside = nullptr;
  std::uint32_t ticket = 0;
  bool watching = false;

  void end_watch() const { static_cast<volatile Marks*>(marks)->watch_is_over = 1; }
  void queue_hold(std::chrono::nanoseconds longest) const {
    flag.set_queued(false);
    hold_kernel<<<1, 64>>>(marks, static_cast<Nanoseconds>(longest.count()), flag.queued_on_device());
  }
};

SecondClock::SecondClock(const SharedWord& flag) : state_(new State{flag}) {
  cuda::check(cudaHostAlloc(&state_->marks, sizeof(Marks), cudaHostAllocMapped), doing);
  cuda::check(cudaStreamCreateWithFlags(&state_->beside, cudaStreamNonBlocking), doing);
  // Loaded now: behind a wait, loading a kernel would never end.
  state_->queue_hold({});
  stop_kernel<<<1, OutputSample::terms>>>(state_->marks, {});
  cuda::check(cudaDeviceSynchronize(), doing);
}

SecondClock::~SecondClock() {
  state_->end_watch();
  stop();
  cudaDeviceSynchronize();
  cudaStreamDestroy(state_->beside);
  cudaFreeHost(state_->marks);
}

void SecondClock::watch() {
  state_->marks->watch_is_over = 0;
  watch_kernel<<<1, 1, 0, state_->beside>>>(state_->marks);
  state_->watching = true;
}

// The GPU idles for a moment between the watch and the hold, so that the hold begins a whole turn.
void SecondClock::start(const OutputSample& sample, std::uint32_t ticket) {
  State& s = *state_;
  s.word.set(~ticket);
  s.ticket = ticket;
  cuda::check(cudaStreamSynchronize(nullptr), doing);
  s.end_watch();
  cuda::check(cudaStreamSynchronize(s.beside), doing);
  s.queue_hold(cuda::head_start_after_waking);
  s.flag.queue_wait_for(ticket);
  stop_kernel<<<1, OutputSample::terms>>>(s.marks, sample);
  cuda::check(cudaGetLastError(), doing);
}

// For a runner that has not set the flag itself.
void SecondClock::stop() { state_->word.set(state_->ticket); }

SecondClock::Reading SecondClock::read() {
  for (const auto deadline = Clock::now() + Seconds{30}; cudaStreamQuery(nullptr) == cudaErrorNotReady; stop()) {
    if (Clock::now() > deadline) throw Fault("the GPU did not come back to the referee");
  }
  cuda::check(cudaStreamSynchronize(nullptr), doing);
  const Marks& marks = *state_->marks;
  Reading reading{.elapsed = span(marks.held_until, marks.stopped), .digest = marks.digest};
  if (std::exchange(state_->watching, false)) {
    reading.disturbed = span(0, marks.gaps);
    if (marks.watched_until != 0) reading.unseen = span(marks.watched_until, marks.held_from);
  }
  return reading;
}

}  // namespace opjudge::device
