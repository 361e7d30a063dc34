// The GPU's own time of day, which all contexts share.
#pragma once

namespace opjudge::cuda {

using Nanoseconds = unsigned long long;

__device__ inline Nanoseconds now() {
  Nanoseconds time = 0;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(time));
  return time;
}

}  // namespace opjudge::cuda
