// Puts a block's tags in order, at most four for each thread.
#pragma once

#include "histogram.cuh"

namespace house::rows {

using Tag = NarrowTag;
constexpr Tag kNoTag = ~Tag{0};
constexpr unsigned kTagsPerThread = 4;
constexpr unsigned kMostToCompare = 96;  // tags that are each compared with all the others

// Shared memory, for a block of 2^kBits threads.
template <unsigned kBits>
struct BlockSort {
  static constexpr unsigned threads = 1U << kBits, capacity = kTagsPerThread * threads;

  Tag tags[capacity];
  Histogram<Tag, kBits> histogram;  // its bins are empty between calls
  Tag warp_least[threads / 32], warp_greatest[threads / 32];

  // From the least to the greatest of all threads' tags, kNoTag apart.
  __device__ Range<Tag> range_of(const Tag (&own)[kTagsPerThread]) {
    const unsigned lane = threadIdx.x % 32;
    Tag least = kNoTag;
    Tag greatest = 0;
#pragma unroll
    for (const Tag tag : own) {
      least = min(least, tag);
      if (tag != kNoTag) greatest = max(greatest, tag);
    }
    least = warp_min(least);
    greatest = ~warp_min(~greatest);
    if (lane == 0) warp_least[threadIdx.x / 32] = least, warp_greatest[threadIdx.x / 32] = greatest;
    __syncthreads();
    return {warp_min(warp_least[lane % (threads / 32)]), ~warp_min(~warp_greatest[lane % (threads / 32)]), 0, 0};
  }

  // Calls put(place, tag) for the first `wanted` of the `count` tags. They are dealt into bins, and then each need
  // only be compared with its own bin's.
  template <class Put>
  __device__ void place(unsigned count, unsigned wanted, Put put) {
    Range<Tag> range{};
    const bool has_bins = count > kMostToCompare && deal(count, range);
    const bool is_sorted = count > kMostToCompare && !has_bins;
    if (is_sorted) sort(count);
    const unsigned shift = histogram.shift_for(range);
#pragma unroll 1
    for (unsigned i = threadIdx.x; i < count; i += threads) {
      const Tag tag = tags[i];
      unsigned begin = is_sorted ? i : 0;
      unsigned end = is_sorted ? i : count;
      if (has_bins) {
        const auto bin = static_cast<unsigned>((tag - range.low) >> shift);
        begin = bin > 0 ? histogram.bins[bin - 1] : 0;
        end = histogram.bins[bin];
      }
      if (begin >= wanted) break;
      unsigned place = begin;
#pragma unroll 4
      for (unsigned j = begin; j < end; ++j) place += tags[j] < tag ? 1 : 0;
      if (place < wanted) put(place, tag);
    }
    __syncthreads();
    histogram.bins[threadIdx.x] = 0;
  }

  // Leaves in each bin where its tags end. False, with no tag moved, if a bin is crowded.
  __device__ bool deal(unsigned count, Range<Tag>& range) {
    Tag own[kTagsPerThread];
    unsigned bins[kTagsPerThread];
    unsigned turns[kTagsPerThread];
#pragma unroll
    for (unsigned j = 0; j < kTagsPerThread; ++j)
      own[j] = j * threads + threadIdx.x < count ? tags[j * threads + threadIdx.x] : kNoTag;
    range = range_of(own);
    const unsigned shift = histogram.shift_for(range);
#pragma unroll
    for (unsigned j = 0; j < kTagsPerThread; ++j) {
      bins[j] = static_cast<unsigned>((own[j] - range.low) >> shift);
      if (own[j] != kNoTag) turns[j] = atomicAdd(&histogram.bins[bins[j]], 1);
    }
    __syncthreads();
    const unsigned size = histogram.bins[threadIdx.x];
    histogram.bins[threadIdx.x] = histogram.running_sum(size);
    if (__syncthreads_or(size > kMostToCompare ? 1 : 0) != 0) return false;
#pragma unroll
    for (unsigned j = 0; j < kTagsPerThread; ++j) {
      if (own[j] != kNoTag) tags[histogram.bins[bins[j]] - 1 - turns[j]] = own[j];
    }
    __syncthreads();
    return true;
  }

  // A bitonic network in which every exchange is upwards, so that the places beyond `count` need no filling.
  __device__ void sort(unsigned count) {
#pragma unroll 1
    for (unsigned run = 1; run < count; run *= 2) {
#pragma unroll 1
      for (unsigned step = run; step > 0; step /= 2) {
#pragma unroll
        for (unsigned pair = threadIdx.x; pair < capacity / 2; pair += threads) {
          const unsigned low = 2 * pair - (pair & (step - 1));
          const unsigned high = low ^ (step == run ? 2 * run - 1 : step);
          if (high >= count) continue;
          const Tag a = tags[low];
          const Tag b = tags[high];
          if (b < a) tags[low] = b, tags[high] = a;
        }
        __syncthreads();
      }
    }
  }
};

}  // namespace house::rows
