// A plain, exact top-k for test submissions: radix selection of (key, index) tags, then placing by counting.
#pragma once
#include <cuda_runtime.h>

using Tag = unsigned long long;
struct State { Tag prefix; unsigned ahead, kept, bins[256]; Tag winners[1]; };
struct Job { const float* keys; float* keys_out; const unsigned* values; unsigned* values_out; unsigned n, k; bool descending; State* state; };
inline size_t state_bytes(int k) { return sizeof(State) + k * sizeof(Tag); }

__device__ inline Tag tag_of(const Job& j, unsigned i) {
  const unsigned bits = __float_as_uint(j.keys[i] + 0.0F), rank = bits >> 31 ? ~bits : bits | 1U << 31;
  return Tag{j.descending ? ~rank : rank} << 32 | i;
}
#define EACH(i, count) for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < (count); i += gridDim.x * blockDim.x)

// Steps 0 to 15 count and choose a digit in turn, 16 keeps the winners, and 17 places them. Needs a zeroed State.
constexpr int kSteps = 18;
__device__ inline void take_step(const Job& j, int step) {
  volatile State& s = *j.state;
  const Tag prefix = s.prefix;
  const int shift = 56 - step / 2 * 8;
  if (step < 16 && step % 2 == 0) {
    __shared__ unsigned bins[256];
    bins[threadIdx.x] = 0;
    __syncthreads();
    EACH(i, j.n) if (const Tag t = tag_of(j, i) >> shift; t >> 8 == prefix >> shift >> 8) atomicAdd(&bins[t & 255], 1);
    __syncthreads();
    if (bins[threadIdx.x]) atomicAdd(&j.state->bins[threadIdx.x], bins[threadIdx.x]);
  } else if (step < 16) {
    EACH(once, 1) {
      unsigned digit = 0, ahead = s.ahead;
      while (digit < 255 && ahead + s.bins[digit] < j.k) ahead += s.bins[digit++];
      s.ahead = ahead, s.prefix = prefix | Tag{digit} << shift;
      for (digit = 0; digit < 256; ++digit) s.bins[digit] = 0;
    }
  } else if (step == 16) {
    EACH(i, j.n) if (tag_of(j, i) <= prefix) s.winners[atomicAdd(&j.state->kept, 1)] = tag_of(j, i);
  } else {
    EACH(i, j.k) {
      const Tag own = s.winners[i];
      unsigned place = 0;
      for (unsigned other = 0; other < j.k; ++other) place += __ldcg(j.state->winners + other) < own;
      j.keys_out[place] = j.keys[unsigned(own)], j.values_out[place] = j.values[unsigned(own)];
    }
  }
}
__global__ void step_kernel(Job j, int step) { take_step(j, step); }

inline void enqueue(const Job& j, cudaStream_t stream = nullptr) {
  cudaMemsetAsync(j.state, 0, sizeof(State), stream);
  for (int step = 0; step < kSteps; ++step) step_kernel<<<512, 256, 0, stream>>>(j, step);
}
