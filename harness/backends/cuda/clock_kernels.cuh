// The kernels of the second clock. second_clock.cu says in which order they run.
#pragma once

#include "harness/backends/cuda/timer.cuh"
#include "harness/backends/second_clock.hpp"

namespace opjudge::cuda {

// Longer than any turn of a polling loop, and shorter than any two switches of context.
inline constexpr Nanoseconds least_gap = 15'000;
// Loading a kernel waits for all that run, the watcher too.
inline constexpr Nanoseconds longest_watch = 100'000'000;
// A call that was taken to have ended may need the GPU again before it can return.
inline constexpr Nanoseconds longest_wait_for_places = 1'000'000;
inline constexpr unsigned withheld_words = 4096;
inline constexpr unsigned warp_size = 32;

// In host memory, written by the kernels.
struct Marks {
  unsigned watch_is_over, was_queued;
  Nanoseconds gaps, watched_until, held_from, held_until, came_back, stopped;
  unsigned long long digest;
};

struct HeadStart {
  Nanoseconds longest;
  std::uint32_t ticket;
  const volatile std::uint32_t* queued;
  volatile std::uint32_t* started;
};

static __global__ void watch_kernel(volatile Marks* marks) {
  const Nanoseconds start = now();
  Nanoseconds last = start;
  Nanoseconds gaps = 0;
  for (bool over = false; !over;) {
    over = marks->watch_is_over != 0;
    const Nanoseconds time = now();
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

// Spoils words of the inputs, or restores those that it has spoiled.
__device__ inline void toggle(const device::WordSample& inputs, unsigned thread, unsigned threads) {
  for (unsigned i = thread; inputs.count > 0 && i < withheld_words; i += threads)
    atomicXor(inputs.place(i), static_cast<unsigned>(device::scramble(inputs.secret(i))));
}

static __global__ void withhold_kernel(const __grid_constant__ device::WordSample inputs) {
  toggle(inputs, threadIdx.x, blockDim.x);
}

// If the GPU is taken from it, the clock starts from that moment. A read of host memory can take long enough to
// look like that, so the first warp only watches the time. A lie about `queued` only starts the clock sooner.
static __global__ void hold_kernel(Marks* marks, HeadStart head_start,
                                   const __grid_constant__ device::WordSample inputs) {
  __shared__ volatile bool is_interrupted, is_over;
  if (threadIdx.x == 0) is_interrupted = false;
  if (threadIdx.x == 0) is_over = false;
  __syncthreads();
  const Nanoseconds start = now();
  if (threadIdx.x >= warp_size) {
    const unsigned thread = threadIdx.x - warp_size;
    const unsigned threads = blockDim.x - warp_size;
    if (thread == 0) {
      bool is_queued = false;
      while (!is_queued && !is_interrupted && now() - start < head_start.longest)
        is_queued = *head_start.queued == head_start.ticket;
      marks->was_queued = is_queued ? 1 : 0;
    }
    __barrier_sync_count(1, threads);
    toggle(inputs, thread, threads);
    __threadfence();
    __barrier_sync_count(1, threads);
    if (thread != 0) return;
    *head_start.started = head_start.ticket;
    __threadfence_system();
    is_over = true;
  }
  if (threadIdx.x != 0) return;
  Nanoseconds last = start;
  for (bool is_at_tick = false; !is_at_tick;) {
    const Nanoseconds time = now();
    if (time - last >= least_gap) break;
    is_at_tick = is_over && time != last;
    last = time;
  }
  is_interrupted = true;
  marks->held_from = start;
  marks->held_until = last;
}

// The runner has the switch of context for telling where the outputs lie. Any longer, and the clock runs on.
__device__ inline Nanoseconds await_places(const volatile device::OutputPlaces& places, Nanoseconds start) {
  Nanoseconds time = start;
  while (places.count == device::OutputPlaces::pending && time - start < longest_wait_for_places) time = now();
  return time;
}

static __global__ void stop_kernel(Marks* marks, const __grid_constant__ device::OutputSample outputs,
                                   const volatile device::OutputPlaces* places) {
  __shared__ unsigned long long digest;
  const Nanoseconds came_back = now_between_ticks();  // the GPU is the referee's from here on
  const Nanoseconds stopped =
      threadIdx.x == 0 && outputs.shared_count > 0 ? await_places(*places, came_back) : came_back;
  if (threadIdx.x == 0) digest = 0;
  __syncthreads();
  unsigned long long term = outputs.term(threadIdx.x, *places);
  for (unsigned distance = warp_size / 2; distance > 0; distance /= 2)
    term += __shfl_down_sync(~0U, term, distance);
  if (threadIdx.x % warp_size == 0) atomicAdd(&digest, term);
  __syncthreads();
  if (threadIdx.x != 0) return;
  marks->came_back = came_back;
  marks->stopped = stopped;
  marks->digest = digest;
}

}  // namespace opjudge::cuda
