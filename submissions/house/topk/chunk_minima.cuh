// The first k of one array, in one read of the keys.
//
//   1. Read the keys once, in chunks, and keep only the least rank of each chunk. This costs the same on any data.
//   2. Pool the chunks into about 4k groups. The k-th smallest of the groups' minima is a bound with at least k
//      keys under it, since each of those minima is one. Nothing is sampled, so it cannot be unlucky. A minimum
//      that several lanes have seen counts that many times, which keeps the bound tight on keys with few values.
//   3. Read again only the chunks whose minimum is within the bound, about k of them, and keep the keys that are.
//      On random data a little over k survive. If too many do, as on sorted data, histograms tighten the bound.
//   4. A survivor's place in the output is the number of smaller ones. Only the k winners' values are ever read.
#pragma once

#include <cooperative_groups.h>

#include "pair_problem.cuh"

namespace house::pairs {

template <class K>
constexpr unsigned kRow = 32 * kPerVector<K>;  // the keys of one load by a whole warp
template <class K>
constexpr TagOf<K> kNoTag = ~TagOf<K>{0} >> (sizeof(K) == 8 ? 32U : 0U);

template <class K>
__device__ __forceinline__ unsigned chunk_start(const Problem<K>& p, unsigned own_chunk) {
  return (own_chunk * gridDim.x + blockIdx.x) << p.chunk_shift;
}

// After its first chunk, a warp takes the next that no other has taken, so that a block's warps end together.
template <class K>
__device__ __forceinline__ unsigned take_chunk(Shared<K>& s) {
  return __shfl_sync(kAllLanes, threadIdx.x % 32 == 0 ? atomicAdd(&s.next_chunk, 1) : 0, 0);
}

// Step 1. Returns how many chunks this block has.
template <class K>
__device__ __forceinline__ unsigned read_minima(const Problem<K>& p, Shared<K>& s) {
  const unsigned lane = threadIdx.x % 32;
  const unsigned chunks = (((p.n - 1) >> p.chunk_shift) + gridDim.x - blockIdx.x) / gridDim.x;
  TagOf<K> least = kNoTag<K>;
  unsigned ties = 0;
  for (unsigned chunk = threadIdx.x / 32; chunk < chunks; chunk = take_chunk(s)) {
    unsigned index = chunk_start(p, chunk);
    const unsigned end = min(index + (1U << p.chunk_shift), p.n);
    RankOf<K> rank = ~RankOf<K>{0};
    for (; index + kLoadsInFlight * kRow<K> <= end; index += kLoadsInFlight * kRow<K>) {
      uint4 v[kLoadsInFlight];
#pragma unroll
      for (unsigned j = 0; j < kLoadsInFlight; ++j)
        v[j] = __ldg(reinterpret_cast<const uint4*>(p.keys + index) + j * 32 + lane);
#pragma unroll
      for (const uint4 vector : v) rank = min(rank, least_rank<K>(vector, p.flip));
    }
#pragma unroll 1
    for (; index < end; index += 2 * kRow<K>) {
      const uint4 a = load_vector<K>(p.keys, index + kPerVector<K> * lane, 0, p.n);
      const uint4 b = load_vector<K>(p.keys, index + kRow<K> + kPerVector<K> * lane, 0, p.n);
      rank = min(rank, min(least_rank<K>(a, p.flip), least_rank<K>(b, p.flip)));
    }
    const RankOf<K> of_chunk = warp_min(rank);
    if (lane == 0) s.chunk_ranks[chunk] = of_chunk;
    // No smaller than the tag of any key that has this rank. Lanes beyond the last key have seen it again.
    if (const TagOf<K> tag = tag_of<K>(of_chunk, end - 1); tag < least) {
      least = tag;
      ties = end == p.n ? 1 : __popc(__ballot_sync(kAllLanes, rank == of_chunk));
    }
  }
  if (lane == 0) s.warp_tags[threadIdx.x / 32] = least, s.warp_ties[threadIdx.x / 32] = ties;
  __syncthreads();
  if (const unsigned group = threadIdx.x / 32; group < p.groups) {
    least = (lane & (p.groups - 1)) == group ? s.warp_tags[lane] : kNoTag<K>;
    const RankOf<K> rank = warp_min(rank_in<K>(least));
    const unsigned index = warp_min(rank_in<K>(least) == rank ? static_cast<unsigned>(least) : ~0U);
    if (least == tag_of<K>(rank, index)) {
      p.tally->minima[blockIdx.x * p.groups + group] = least;
      p.tally->ties[blockIdx.x * p.groups + group] = s.warp_ties[lane];
    }
  }
  return chunks;
}

// Step 2. Every block works out the same bound, which is cheaper than one more barrier. Only `low` and `high` of
// the result hold: no tag is under the one, and at least k are within the other.
template <class K>
__device__ __forceinline__ Range<TagOf<K>> find_bound(const Problem<K>& p, Shared<K>& s) {
  const unsigned chunks = ((p.n - 1) >> p.chunk_shift) + 1;
  const unsigned groups = gridDim.x * p.groups;
  if (min(chunks, groups) < p.k) return {0, kNoTag<K>, 0, 0};
  TagOf<K> own[kGroupsPerThread];
  unsigned ties[kGroupsPerThread];
  RankOf<K> least = ~RankOf<K>{0};
  RankOf<K> greatest = 0;
#pragma unroll
  for (unsigned j = 0; j < kGroupsPerThread; ++j) {
    const unsigned group = j * kThreads + threadIdx.x;
    own[j] = group < groups ? load_tag(p.tally->minima + group) : kNoTag<K>;
    ties[j] = group < groups ? __ldcg(p.tally->ties + group) : 0;
  }
#pragma unroll
  for (const TagOf<K> tag : own) {
    least = min(least, rank_in<K>(tag));
    if (tag != kNoTag<K>) greatest = max(greatest, rank_in<K>(tag));
  }
  least = warp_min(least);
  greatest = ~warp_min(~greatest);
  if (threadIdx.x % 32 == 0) {
    atomicMin(&s.least_rank, least);
    atomicMax(&s.greatest_rank, greatest);
  }
  __syncthreads();
  const TagOf<K> lowest = tag_of<K>(s.least_rank, 0);
  Range<TagOf<K>> range{lowest, tag_of<K>(s.greatest_rank, p.n - 1), 0, 0};
  do {  // once, on random data; the bound need only be near the k-th minimum
    const unsigned shift = s.histogram.shift_for(range);
#pragma unroll
    for (unsigned j = 0; j < kGroupsPerThread; ++j) s.histogram.count(own[j], range, shift, ties[j]);
    __syncthreads();
    range = s.histogram.narrow(range, s.histogram.take(), p.k);
  } while (range.through() > p.k + p.k / 4 + 32);
  return {lowest, range.high, 0, 0};
}

// Step 3. Calls visit(tag) for each of this block's keys that is within the bound.
template <class K, class Visit>
__device__ __forceinline__ void visit_within(const Problem<K>& p, Shared<K>& s, unsigned chunks, TagOf<K> bound,
                                             Visit visit) {
  for (unsigned chunk = threadIdx.x; chunk < chunks; chunk += kThreads) {
    if (tag_of<K>(s.chunk_ranks[chunk], chunk_start(p, chunk)) > bound) continue;
    s.wanted_chunks[atomicAdd(&s.wanted_count, 1)] = static_cast<unsigned short>(chunk);
  }
  __syncthreads();
  const unsigned keys = s.wanted_count << p.chunk_shift;
  const auto index_of = [&](unsigned key) {
    return chunk_start(p, s.wanted_chunks[key >> p.chunk_shift]) + (key & ((1U << p.chunk_shift) - 1));
  };
  // Asking for all of it at once turns several trips to memory into one.
  for (unsigned key = kPerVector<K> * (kThreads + 8 * threadIdx.x); key < keys; key += 8 * kPerVector<K> * kThreads)
    prefetch(p.keys + min(index_of(key), p.n - 1));
#pragma unroll 1
  for (unsigned key = kPerVector<K> * threadIdx.x; key < keys; key += kPerVector<K> * kThreads) {
    const unsigned first = index_of(key);
    uint4 v = load_vector<K>(p.keys, first, 0, p.n);
    if (least_rank<K>(v, p.flip) > rank_in<K>(bound)) continue;
#pragma unroll 1
    for (unsigned index = first; index < min(first + kPerVector<K>, p.n); ++index, v = shifted<K>(v)) {
      if (const TagOf<K> tag = tag_of<K>(rank_of<K>(first_key<K>(v), p.flip), index); tag <= bound) visit(tag);
    }
  }
  __syncthreads();
  if (threadIdx.x == 0) s.wanted_count = 0;
}

// Adds this block's survivors to the grid's list. The count goes on past the capacity, which shows an overflow.
template <class K>
__device__ __forceinline__ void keep_survivors(const Problem<K>& p, Shared<K>& s, unsigned chunks, TagOf<K> bound,
                                               unsigned* count) {
  const bool small = p.k <= kLargestSmallK<K>;
  visit_within(p, s, chunks, bound, [&](TagOf<K> tag) {
    if (const unsigned place = atomicAdd(&s.kept_count, 1); place < kMostSurvivors<K>) {
      s.tags[place] = tag;
      prefetch(p.values + static_cast<unsigned>(tag));
    } else if (!small) {
      p.survivors[atomicAdd(count, 1)] = tag;
    }
  });
  const unsigned kept = small ? s.kept_count : min(s.kept_count, kMostSurvivors<K>);
  if (threadIdx.x == 0 && kept > 0) s.first_place = atomicAdd(count, kept);
  __syncthreads();
  if (threadIdx.x == 0) s.kept_count = 0;
  if (s.first_place + kept > p.capacity) return;
  for (unsigned i = threadIdx.x; i < kept; i += kThreads) p.survivors[s.first_place + i] = s.tags[i];
}

// Radix selection over the keys within the bound, until few enough are left.
template <class K>
__device__ __forceinline__ TagOf<K> tighten(const Problem<K>& p, Shared<K>& s, unsigned chunks,
                                            Range<TagOf<K>> range) {
  const cooperative_groups::grid_group grid = cooperative_groups::this_grid();
  for (unsigned round = blockIdx.x; round < kMostRounds; round += gridDim.x) p.tally->bins[round][threadIdx.x] = 0;
  grid.sync();
  unsigned round = 0;
  do {
    const unsigned shift = s.histogram.shift_for(range);
    visit_within(p, s, chunks, range.high, [&](TagOf<K> tag) { s.histogram.count(tag, range, shift); });
    unsigned* bin = &p.tally->bins[round++][threadIdx.x];
    if (const unsigned count = s.histogram.take(); count > 0) atomicAdd(bin, count);
    grid.sync();
    range = s.histogram.narrow(range, __ldcg(bin), p.k);
  } while (range.through() > p.capacity);
  return range.high;
}

// Step 4. A warp takes one survivor, and its lanes share the counting.
template <class K>
__device__ __forceinline__ void place_by_counting(const Problem<K>& p, const Shared<K>& s, unsigned count) {
  const unsigned lane = threadIdx.x % 32;
  for (unsigned i = threadIdx.x / 32 * gridDim.x + blockIdx.x; i < count; i += kWarps * gridDim.x) {
    const TagOf<K> tag = s.tags[i];
    const BitsOf<K> key = __ldg(p.keys + static_cast<unsigned>(tag));
    const std::uint32_t value = __ldg(p.values + static_cast<unsigned>(tag));
    unsigned smaller = 0;
#pragma unroll 4
    for (unsigned j = lane; j < count; j += 32) smaller += s.tags[j] < tag ? 1 : 0;
    smaller = warp_sum(smaller);
    if (lane == 0 && smaller < p.k) {
      p.keys_out[smaller] = key;
      p.values_out[smaller] = value;
    }
  }
}

// Step 4 for a large k. In each pass a tag finds its place in the neighbouring run by binary search.
template <class K>
__device__ __forceinline__ void place_by_merging(const Problem<K>& p, unsigned count) {
  const unsigned first = blockIdx.x * kThreads + threadIdx.x;
  const unsigned step = gridDim.x * kThreads;
  TagOf<K>* from = p.survivors;
  TagOf<K>* to = p.survivors + p.capacity;
  for (unsigned run = 1; run < count; run *= 2) {
    for (unsigned i = first; i < count; i += step) {
      const TagOf<K> tag = load_tag(from + i);
      const unsigned neighbour = min((i ^ run) & ~(run - 1), count);
      unsigned smaller = 0;
      for (unsigned most = min(run, count - neighbour); smaller < most;) {
        const unsigned middle = (smaller + most) / 2;
        if (load_tag(from + neighbour + middle) < tag) {
          smaller = middle + 1;
        } else {
          most = middle;
        }
      }
      to[(i & ~run) + smaller] = tag;
    }
    cooperative_groups::this_grid().sync();
    TagOf<K>* const merged = to;
    to = from;
    from = merged;
  }
  for (unsigned i = first; i < p.k; i += step) {
    const auto index = static_cast<unsigned>(load_tag(from + i));
    p.keys_out[i] = p.keys[index];
    p.values_out[i] = p.values[index];
  }
}

// With the cache cold even the code comes from memory, so the common path is kept short and straight.
template <bool kLargeK, class K>
__device__ __forceinline__ void select_by_minima(const Problem<K>& p, Shared<K>& s) {
  const cooperative_groups::grid_group grid = cooperative_groups::this_grid();
  unsigned* counts = p.tally->survivors;
  if (threadIdx.x == 0 && blockIdx.x == 0) counts[0] = counts[1] = 0;
  s.clear();
  __syncthreads();
  const unsigned chunks = read_minima(p, s);
  grid.sync();
  const Range<TagOf<K>> range = find_bound(p, s);

  if constexpr (kLargeK) {
    keep_survivors(p, s, chunks, p.n <= p.capacity ? kNoTag<K> : tighten(p, s, chunks, range), counts);
    grid.sync();
    place_by_merging(p, __ldcg(counts));
  } else {
    TagOf<K> bound = range.high;
    unsigned count = 0;
#pragma unroll 1
    for (;; ++counts) {
      keep_survivors(p, s, chunks, bound, counts);
      grid.sync();
      // The likely part of the list is fetched along with its length, not after it.
      count = __ldcg(counts);
      const unsigned likely = min(p.k + p.k / 2 + 64, kMostSurvivors<K>);
      for (unsigned i = threadIdx.x; i < likely; i += kThreads) s.tags[i] = load_tag(p.survivors + i);
      if (__builtin_expect(count <= kMostSurvivors<K>, 1)) {
        for (unsigned i = likely + threadIdx.x; i < count; i += kThreads) s.tags[i] = load_tag(p.survivors + i);
        break;
      }
      bound = tighten(p, s, chunks, range);
    }
    __syncthreads();
    place_by_counting(p, s, count);
  }
}

}  // namespace house::pairs
