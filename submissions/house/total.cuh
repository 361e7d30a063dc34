// Adds up n terms in one launch, for the sum and the dot product.
//
// Libraries take two launches, and at a million elements the second costs as much as the reading. Here each block
// posts its share in a slot, and the last block waits for the slots. It is the only one that waits, so the others
// finish however few the GPU runs at once. The order of the additions is fixed, and so is the result.
#pragma once

#include <algorithm>

#ifndef THREADS
#define THREADS 512
#endif
#ifndef WAVES
#define WAVES 2  // of blocks on a large input: with more than one, the quicker multiprocessors take more
#endif
#ifndef IN_FLIGHT
#define IN_FLIGHT 4  // 16-byte loads that a thread issues before it uses one, which hides the memory's latency
#endif

namespace house {

// A slot holds the call's number above the share, so that one store posts both and nothing has to be cleared.
using Slot = unsigned long long;

__device__ inline float block_total(float value) {
  __shared__ float of_warp[32];
  const auto warp_total = [](float x) {
    for (int distance = 16; distance > 0; distance /= 2) x += __shfl_xor_sync(~0U, x, distance);
    return x;
  };
  value = warp_total(value);
  __syncthreads();
  if (threadIdx.x % 32 == 0) of_warp[threadIdx.x / 32] = value;
  __syncthreads();
  return warp_total(threadIdx.x % 32 < THREADS / 32 ? of_warp[threadIdx.x % 32] : 0);
}

// terms.four(i) is the sum of terms 4i to 4i + 3, and terms.one(i) is term i.
template <class Terms>
__global__ void __launch_bounds__(THREADS)
    total_kernel(Terms terms, unsigned n, float init, float* out, volatile Slot* slots, unsigned call) {
  const unsigned step = gridDim.x * THREADS;
  unsigned i = blockIdx.x * THREADS + threadIdx.x;
  float share = i < n % 4 ? terms.one(n - 1 - i) : 0;
  for (; i + (IN_FLIGHT - 1) * step < n / 4; i += IN_FLIGHT * step) {
#pragma unroll
    for (int j = 0; j < IN_FLIGHT; ++j) share += terms.four(i + j * step);
  }
#pragma unroll
  for (int j = 0; j < IN_FLIGHT - 1; ++j) share += i + j * step < n / 4 ? terms.four(i + j * step) : 0;
  share = block_total(share);
  if (blockIdx.x + 1 < gridDim.x) {
    if (threadIdx.x == 0) slots[blockIdx.x] = Slot{call} << 32U | __float_as_uint(share);
    return;
  }

  float all = threadIdx.x == 0 ? init + share : 0;
  for (unsigned block = threadIdx.x; block < blockIdx.x; block += THREADS) {
    Slot slot = slots[block];
    while (slot >> 32U != call) slot = slots[block];
    all += __uint_as_float(static_cast<unsigned>(slot));
  }
  all = block_total(all);
  if (threadIdx.x == 0) *out = all;
}

class Total {
 public:
  Total() {
    int device = 0;
    int multiprocessors = 0;
    cudaGetDevice(&device);
    cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device);
    most_blocks_ = WAVES * multiprocessors * (2048 / THREADS);
    cudaMalloc(&slots_, most_blocks_ * sizeof(Slot));
    cudaMemset(slots_, 0, most_blocks_ * sizeof(Slot));
  }
  Total(const Total&) = delete;
  Total& operator=(const Total&) = delete;
  ~Total() { cudaFree(slots_); }

  template <class Terms>
  void launch(Terms terms, int n, float init, float* out) {
    const int blocks = std::min(n / (4 * IN_FLIGHT * THREADS) + 1, most_blocks_);
    total_kernel<<<blocks, THREADS>>>(terms, n, init, out, slots_, ++calls_);
  }

 private:
  Slot* slots_ = nullptr;
  int most_blocks_ = 0;
  unsigned calls_ = 0;
};

}  // namespace house
