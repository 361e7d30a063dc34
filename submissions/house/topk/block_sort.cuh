// A block's list of tags in shared memory, and how it is put in order: the tags are dealt into bins, and then each
// need only be compared with its own bin's.
#pragma once

#include "row_problem.cuh"

namespace house::rows {

using Tag = NarrowTag;
constexpr Tag kNoTag = ~Tag{0};

// The least and the greatest of some ranks.
struct Extremes {
  unsigned least = ~0U, greatest = 0;

  __device__ void add(unsigned rank) {
    least = min(least, rank);
    greatest = max(greatest, rank);
  }
};

// For a block of 2^kBits threads, all of which call each function.
template <unsigned kBits>
class BlockSort {
 public:
  static constexpr unsigned threads = 1U << kBits, per_thread = threads == 1024 ? 4 : 8;
  static constexpr unsigned capacity = per_thread * threads;

  Tag tags[capacity];
  unsigned count;  // goes on past the capacity, which shows an overflow

  // Must come before each list is filled, with a barrier on either side.
  __device__ void clear() {
    if (threadIdx.x == 0) count = 0;
    shares()[threadIdx.x] = {};
  }

  // Of all threads. This is a barrier, and needs another before the next call.
  __device__ Extremes combine(Extremes own) {
    const unsigned least = warp_min(own.least);
    const unsigned greatest = ~warp_min(~own.greatest);
    if (threadIdx.x % 32 == 0) {
      warp_least_[threadIdx.x / 32] = least;
      warp_greatest_[threadIdx.x / 32] = greatest;
    }
    __syncthreads();
    return {warp_min(warp_least_[threadIdx.x % warps]), ~warp_min(~warp_greatest_[threadIdx.x % warps])};
  }

  // Calls put(place, tag) for the first `wanted` of `size` tags, all of which are in [low, high).
  template <class Put>
  __device__ void place(unsigned size, unsigned wanted, Tag low, Tag high, Put put) {
    const unsigned bins = bins_for(size);
    const float scale = __fdividef(static_cast<float>(bins - 2), static_cast<float>(high - low));
    const auto by_value = [&](Tag tag) { return static_cast<unsigned>(static_cast<float>(tag - low) * scale); };
    if (__builtin_expect(deal(size, by_value, most_in_bin), 1)) {
      place_within_bins(size, wanted, by_value, put);
    } else {
      const unsigned splitters = choose_splitters(size);
      const auto by_search = [&](Tag tag) { return splitters_under(tag, splitters); };
      deal(size, by_search, capacity);
      place_within_bins(size, wanted, by_search, put);
    }
  }

 private:
  static constexpr unsigned warps = threads / 32;
  static constexpr unsigned most_in_bin = 128;  // beyond this, bins of equal width give way to splitters
  static constexpr unsigned per_splitter = 16;  // tags

  // The bins that one thread sums.
  struct alignas(16) Share {
    unsigned bins[per_thread];
  };
  __device__ Share* shares() { return reinterpret_cast<Share*>(bins_); }

  // Four for each tag if there is room, in the shares of whole warps.
  __device__ static unsigned bins_for(unsigned size) {
    return min(4 * size / (32 * per_thread) + 1, warps) * (32 * per_thread);
  }

  // Leaves in each bin where its tags begin. False, with no tag moved, if one would get more than `most`.
  template <class BinOf>
  __device__ bool deal(unsigned size, BinOf bin_of, unsigned most) {
    Tag own[per_thread];
    unsigned tickets[per_thread];  // a tag's bin above its turn in it, which saves registers
    bool is_crowded = false;
#pragma unroll
    for (unsigned j = 0; j < per_thread; ++j) {
      if (j * threads + threadIdx.x >= size) break;
      own[j] = tags[j * threads + threadIdx.x];
      const unsigned bin = bin_of(own[j]);
      const unsigned turn = atomicAdd(&bins_[bin], 1);
      tickets[j] = bin * capacity + turn;
      is_crowded |= turn >= most;
    }
    if (__syncthreads_or(is_crowded ? 1 : 0) != 0) return false;
    sum_bins(bins_for(size));
#pragma unroll
    for (unsigned j = 0; j < per_thread; ++j) {
      if (j * threads + threadIdx.x >= size) break;
      tags[bins_[tickets[j] / capacity] + tickets[j] % capacity] = own[j];
    }
    __syncthreads();
    return true;
  }

  // Replaces each of the first bins by the sum of those before it.
  __device__ void sum_bins(unsigned bins) {
    const bool has_share = threadIdx.x * per_thread < bins;
    const unsigned lane = threadIdx.x % 32;
    Share share{};
    unsigned before = 0;
    if (has_share) {
      share = shares()[threadIdx.x];
      unsigned sum = 0;
#pragma unroll
      for (unsigned& bin : share.bins) {
        const unsigned size = bin;
        bin = sum;
        sum += size;
      }
      before = warp_running_sum(sum) - sum;
      if (lane == 31) warp_counts_[threadIdx.x / 32] = before + sum;
    }
    __syncthreads();
    if (has_share) {
      before += warp_sum(lane < threadIdx.x / 32 ? warp_counts_[lane] : 0);
#pragma unroll
      for (unsigned& bin : share.bins) bin += before;
      shares()[threadIdx.x] = share;
    }
    __syncthreads();
  }

  template <class BinOf, class Put>
  __device__ void place_within_bins(unsigned size, unsigned wanted, BinOf bin_of, Put put) const {
#pragma unroll 1
    for (unsigned i = threadIdx.x; i < size; i += threads) {
      const Tag tag = tags[i];
      const unsigned* bin = bins_ + bin_of(tag);
      unsigned place = bin[0];
      if (place >= wanted) break;
      const Tag* other = tags + place;
      const Tag* const end = tags + bin[1];
#pragma unroll 1
      do {
        count_if_less(place, *other, tag);
      } while (++other != end);
      if (place < wanted) put(place, tag);
    }
  }

  // Sorts a sample of the tags, which cuts them into bins of about the same size whatever their values. Empties the
  // bins, and returns the sample's size.
  __device__ unsigned choose_splitters(unsigned size) {
    constexpr unsigned lanes = per_splitter / per_thread;  // that share the counting for one splitter
    const unsigned splitters = size / per_splitter;
    const unsigned own = threadIdx.x / lanes;
    const Tag tag = own < splitters ? tags[own * per_splitter + (own * 0x9e3779b9U >> 16U) % per_splitter] : 0;
    splitters_[own] = tag;
    shares()[threadIdx.x] = {};
    __syncthreads();
    unsigned place = 0;
#pragma unroll 4
    for (unsigned i = threadIdx.x % lanes; i < (own < splitters ? splitters : 0); i += lanes)
      count_if_less(place, splitters_[i], tag);
#pragma unroll
    for (int step = 1; step < int{lanes}; step *= 2) place += __shfl_xor_sync(kAllLanes, place, step);
    __syncthreads();
    if (own < splitters) splitters_[place] = tag;
    __syncthreads();
    return splitters;
  }

  __device__ unsigned splitters_under(Tag tag, unsigned splitters) const {
    unsigned under = 0;
#pragma unroll 1
    for (unsigned step = 1U << (31 - __clz(static_cast<int>(splitters))); step > 0; step /= 2) {
      if (under + step <= splitters && splitters_[under + step - 1] < tag) under += step;
    }
    return under;
  }

  alignas(16) unsigned bins_[capacity];
  Tag splitters_[capacity / per_splitter];
  unsigned warp_least_[warps], warp_greatest_[warps], warp_counts_[warps];
};

}  // namespace house::rows
