// Finds the k-th smallest of a block's tags by histograms over a range that narrows. A tag is a key's rank above
// its index, so tags are all different and sort as the answer must, and ties need no further care.
#pragma once

#include <cuda_runtime.h>

#include <stdexcept>

#include "../keys.cuh"

namespace house {

using NarrowTag = unsigned long long;
using WideTag = __uint128_t;  // for ranks of 64 bits

inline void check(cudaError_t result) {
  if (result != cudaSuccess) throw std::runtime_error(cudaGetErrorString(result));
}

inline int device_attribute(cudaDeviceAttr attribute) {
  int device = 0;
  int value = 0;
  check(cudaGetDevice(&device));
  check(cudaDeviceGetAttribute(&value, attribute, device));
  return value;
}

template <class T>
__device__ __forceinline__ T lesser(T a, T b) {
  return a < b ? a : b;
}

__device__ __forceinline__ int bits_in(NarrowTag x) { return 64 - __clzll(static_cast<long long>(x)); }
__device__ __forceinline__ int bits_in(WideTag x) {
  const auto high = static_cast<NarrowTag>(x >> 64U);
  return high != 0 ? 64 + bits_in(high) : bits_in(static_cast<NarrowTag>(x));
}

__device__ __forceinline__ unsigned warp_min(unsigned x) {
#if __CUDA_ARCH__ >= 800
  return __reduce_min_sync(kAllLanes, x);
#else
  for (int step = 16; step > 0; step /= 2) x = min(x, __shfl_xor_sync(kAllLanes, x, step));
  return x;
#endif
}
__device__ __forceinline__ unsigned long long warp_min(unsigned long long x) {
  const unsigned long long high = warp_min(static_cast<unsigned>(x >> 32U));
  return high << 32U | warp_min(x >> 32U == high ? static_cast<unsigned>(x) : ~0U);
}
__device__ __forceinline__ unsigned warp_sum(unsigned x) {
#if __CUDA_ARCH__ >= 800
  return __reduce_add_sync(kAllLanes, x);
#else
  for (int step = 16; step > 0; step /= 2) x += __shfl_xor_sync(kAllLanes, x, step);
  return x;
#endif
}
// Of this lane and those before it.
__device__ __forceinline__ unsigned warp_running_sum(unsigned x) {
#pragma unroll
  for (unsigned step = 1; step < 32; step *= 2) {
    const unsigned other = __shfl_up_sync(kAllLanes, x, step);
    if (threadIdx.x % 32 >= step) x += other;
  }
  return x;
}

__device__ __forceinline__ void prefetch(const void* address) {
  asm volatile("prefetch.global.L2 [%0];" : : "l"(address));
}

// The k-th smallest tag lies in [low, high], with `before` tags under that range and `inside` within it.
template <class Tag>
struct Range {
  Tag low, high;
  unsigned before, inside;

  __device__ unsigned through() const { return before + inside; }
};

// In shared memory, with one bin for each of the block's 2^kBits threads. All of them call each function but
// `count`.
template <class Tag, unsigned kBits>
struct Histogram {
  unsigned bins[1U << kBits];
  unsigned warp_counts[(1U << kBits) / 32];
  Range<Tag> narrowed;

  __device__ static unsigned shift_for(const Range<Tag>& range) {
    return static_cast<unsigned>(max(bits_in(range.high - range.low) - static_cast<int>(kBits), 0));
  }

  __device__ void count(Tag tag, const Range<Tag>& range, unsigned shift, unsigned weight = 1) {
    if (tag >= range.low && tag <= range.high)
      atomicAdd(&bins[static_cast<unsigned>((tag - range.low) >> shift)], weight);
  }

  // This thread's bin, which it leaves empty.
  __device__ unsigned take() {
    const unsigned count = bins[threadIdx.x];
    bins[threadIdx.x] = 0;
    return count;
  }

  // Of this thread and those before it.
  __device__ unsigned running_sum(unsigned count) {
    const unsigned lane = threadIdx.x % 32;
    const unsigned through = warp_running_sum(count);
    if (lane == 31) warp_counts[threadIdx.x / 32] = through;
    __syncthreads();
    return through + warp_sum(lane < threadIdx.x / 32 ? warp_counts[lane] : 0);
  }

  // Shrinks the range to the bin that holds the k-th tag. Each thread brings its bin's count.
  __device__ Range<Tag> narrow(const Range<Tag>& range, unsigned count, unsigned k) {
    const unsigned through = range.before + running_sum(count);
    if (through >= k && through - count < k) {
      const unsigned shift = shift_for(range);
      const Tag low = range.low + (Tag{threadIdx.x} << shift);
      narrowed = {low, low + lesser(range.high - low, (Tag{1} << shift) - 1), through - count, count};
    }
    __syncthreads();
    return narrowed;
  }
};

}  // namespace house
