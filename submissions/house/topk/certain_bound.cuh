// Keeps a segment's winners on any data, in as many reads as that takes. Its bounds are tags, which cut through
// ties.
//
// The first bound comes from single keys scattered over the segment, and is nearly always right whatever their
// order. If it is not, histograms over all the keys find one that is.
#pragma once

#include "segment.cuh"

namespace house::rows {

// Calls visit(tag) for each key in the range.
template <unsigned kBits, class K, class Visit>
__device__ __forceinline__ void visit_within(const Segment<K>& segment, const Range<Tag>& range, Visit visit) {
  constexpr unsigned threads = 1U << kBits, loads = 4;
  const unsigned flip = segment.row.flip;
  const auto offer = [&](Tag tag) {
    if (tag >= range.low && tag <= range.high) visit(tag);
  };
  if (segment.loose_column() < segment.end) offer(segment.tag_at(segment.loose_column()));
#pragma unroll 1
  for (unsigned first = threadIdx.x; first < segment.vectors; first += loads * threads) {
    uint4 vectors[loads];
#pragma unroll
    for (unsigned j = 0; j < loads; ++j)
      vectors[j] = __ldg(segment.vector(min(first + j * threads, segment.vectors - 1)));
#pragma unroll
    for (unsigned j = 0; j < loads; ++j) {
      if (first + j * threads >= segment.vectors) break;
      const unsigned column = segment.column_of(first + j * threads);
      if (segment.tag_of(least_rank<K>(vectors[j], flip), column) > range.high) continue;
#pragma unroll 1
      for (unsigned i = 0; i < kPerVector<K>; ++i, vectors[j] = shifted<K>(vectors[j]))
        offer(segment.tag_of(rank_of<K>(vectors[j].x, flip), column + i));
    }
  }
}

// A bound that most likely has `wanted` of the tags from `low` on within it. Each thread brings the least of a few.
template <unsigned kBits, class K>
__device__ __forceinline__ Tag sample_bound(const Segment<K>& segment, Tag low, unsigned wanted) {
  constexpr unsigned threads = 1U << kBits, most_samples = 8;
  const unsigned length = segment.end - segment.begin;
  const unsigned samples = max(min(length / (4 * wanted), most_samples), 1U);
  const float stride = static_cast<float>(length) / static_cast<float>(samples * threads);
  Tag tags[most_samples];
#pragma unroll
  for (unsigned j = 0; j < most_samples; ++j) {
    const unsigned sample = min(j, samples - 1) * threads + threadIdx.x;
    const float jitter = static_cast<float>(sample * sample * 0x9e3779b9U) * 0x1p-32F;
    const auto offset = static_cast<unsigned>((static_cast<float>(sample) + jitter) * stride);
    tags[j] = segment.tag_at(segment.begin + min(offset, length - 1));
  }
  Tag least = segment.last_tag();
#pragma unroll
  for (const Tag tag : tags) least = tag >= low ? min(least, tag) : least;
  const float expected = static_cast<float>(wanted) / stride;
  const unsigned quota = min(static_cast<unsigned>(expected + 3.5F * sqrtf(expected) + 3), threads);
  return Shared<kBits>::get().find_bound({low, segment.last_tag(), 0, 0}, quota, quota + quota / 32 + 1,
                                         [&](const Range<Tag>&, auto count) { count(least); });
}

// Lists the least tags from `low` on: at least `wanted`, which is at most half the list's capacity.
template <unsigned kBits, class K>
__device__ __forceinline__ Survivors keep_for_certain(const Segment<K>& segment, Tag low, unsigned wanted) {
  constexpr unsigned capacity = BlockSort<kBits>::capacity;
  Shared<kBits>& s = Shared<kBits>::get();
  Range<Tag> range{low, segment.last_tag(), 0, 0};
  s.histogram.bins[threadIdx.x] = 0;
  __syncthreads();
  if (segment.end - segment.begin > capacity) range.high = sample_bound<kBits>(segment, low, wanted);
#pragma unroll 1
  while (true) {
    __syncthreads();
    s.list.clear();
    __syncthreads();
    Extremes kept;
    visit_within<kBits>(segment, range, [&](Tag tag) {
      kept.add(segment.rank_in(tag));
      if (const unsigned slot = atomicAdd(&s.list.count, 1); slot < capacity) s.list.tags[slot] = tag;
    });
    const Survivors survivors = s.survivors(kept);
    if (survivors.count < wanted) {
      range.high = segment.last_tag();
    } else if (survivors.count > capacity) {
      range.low = max(range.low, segment.tag_of(survivors.ranks.least, 0));
      range.high = min(range.high, segment.tag_of(survivors.ranks.greatest, segment.end - 1));
      range.high = s.find_bound(range, wanted, capacity, [&](const Range<Tag>& narrowed, auto count) {
        visit_within<kBits>(segment, narrowed, count);
      });
    } else {
      return survivors;
    }
  }
}

}  // namespace house::rows
