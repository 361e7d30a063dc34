// What the kernels that measure a GPU's arithmetic share.
#pragma once

namespace opjudge::peak {

inline constexpr int threads = 256;
inline constexpr int blocks_each = 8;  // for each multiprocessor
inline constexpr int rounds = 2048;
inline constexpr int chains = 8;

// A kernel says how many operations one of its threads did, since that depends on what it was compiled for.
struct Tally {
  double operations;
  double sink;  // keeps the work from being optimized away
};

__device__ inline void report(Tally* tally, double operations, double result) {
  if (threadIdx.x == 0 && blockIdx.x == 0) tally->operations = operations;
  if (result == 0.123) tally->sink = result;
}

}  // namespace opjudge::peak
