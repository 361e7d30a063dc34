// The GPU's own time of day, which all contexts share.
#pragma once

namespace opjudge::cuda {

using Nanoseconds = unsigned long long;

__device__ inline Nanoseconds now() {
  Nanoseconds time = 0;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(time));
  return time;
}

__device__ inline Nanoseconds await_tick() {
  const Nanoseconds before = now();
  Nanoseconds time = before;
  while (time == before) time = now();
  return time;
}

// The time at which it was called. Before Hopper the timer ticks only once in a microsecond, so this counts the
// cycles until the next tick, and those of a whole one.
__device__ inline Nanoseconds now_between_ticks() {
  const long long called = clock64();
  const Nanoseconds first = await_tick();
  const long long at_first = clock64();
  const Nanoseconds tick = await_tick() - first;
  const auto cycles_of_tick = static_cast<Nanoseconds>(clock64() - at_first);
  return first - min(tick, tick * static_cast<Nanoseconds>(at_first - called) / cycles_of_tick);
}

}  // namespace opjudge::cuda
