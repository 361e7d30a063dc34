// The first k of a row that fits in the registers of a team of lanes, with no more winners than lanes.
//
//   1. Each lane takes the minima of two groups of its keys. Half of the team's minima are within their median,
//      so that is a bound with at least k keys within it. On random data, about 1.4 for each lane survive.
//   2. List the survivors in shared memory. If there are too many, keep only the first k that equal the bound.
//   3. A survivor's place is the number of smaller ones. A row with too many even so is sorted by insertion.
#pragma once

#include "row_problem.cuh"
#include "sieve.cuh"

namespace house::rows {

constexpr unsigned kShortRowThreads = 64;

template <class K, unsigned kLanes, unsigned kKeysPerLane>
class ShortRow {
 public:
  using Tag = std::conditional_t<sizeof(K) == 2, unsigned, NarrowTag>;  // the rank above the column
  static constexpr unsigned capacity = 5 * kLanes;
  using List = Tag[capacity + 4];                                // it is read in fours, and ends with no_tag
  static constexpr bool needs_aligned_rows = kKeysPerLane > 32;  // so many single loads would take more registers

  __device__ ShortRow(const Problem<K>& p, unsigned row) : p_(p), number_(row), row_(p.row(row)) {}

  __device__ void select(List& list) const {
    Vectors vectors;
    load(vectors);
    const unsigned bound = median_of(group_minima<K>(vectors, p_.flip));
    Masks masks;
    sift<true>(vectors, bound, masks);
    Slots slots = slots_for(masks);
    if (__builtin_expect(__any_sync(kAllLanes, slots.count > capacity), 0)) {
      drop_later_ties(vectors, bound, masks);
      slots = slots_for(masks);
    }
    if (__all_sync(kAllLanes, slots.count >= p_.k && slots.count <= capacity)) {
      list_survivors(masks, slots, list);
      place_by_counting(list, slots.count);
    } else {
      place_by_insertion(p_, number_, bound);
    }
  }

 private:
  static constexpr unsigned vectors_per_lane = kKeysPerLane / kPerVector<K>, masks_per_lane = kKeysPerLane / 32;
  static constexpr unsigned column_bits = 4 * sizeof(Tag), column_mask = 0xffff;
  static constexpr Tag no_tag = ~Tag{0};

  using Vectors = uint4[vectors_per_lane];
  using Masks = unsigned[masks_per_lane];

  // In the team's list: where a lane's survivors begin, and how many all lanes have.
  struct Slots {
    unsigned first, count;
  };

  __device__ static unsigned lane() { return threadIdx.x % kLanes; }
  __device__ static unsigned column_of(unsigned vector) { return (vector * kLanes + lane()) * kPerVector<K>; }

  __device__ Tag tag_at(unsigned column) const {
    const Tag tag = Tag{row_.rank_at(min(column, p_.columns - 1))} << column_bits | column;
    return column < p_.columns ? tag : no_tag;
  }
  __device__ void write(unsigned place, Tag tag) const {
    if (place < p_.k) row_.write(place, static_cast<unsigned>(tag >> column_bits), tag & column_mask);
  }

  __device__ void load(Vectors& vectors) const {
    const uint4* own = reinterpret_cast<const uint4*>(row_.keys) + lane();
    const uint4 pad = padding<K>(p_.flip);
    if (!needs_aligned_rows && !p_.has_aligned_rows()) {
#pragma unroll
      for (unsigned j = 0; j < vectors_per_lane; ++j) {
        vectors[j] = pad;
#pragma unroll
        for (unsigned i = 0; i < kPerVector<K>; ++i) {
          const unsigned column = column_of(j) + i;
          vectors[j] = shifted<K>(vectors[j], column < p_.columns ? __ldg(row_.keys + column) : pad.x);
        }
      }
    } else if (p_.columns < kLanes * kKeysPerLane) {
#pragma unroll
      for (unsigned j = 0; j < vectors_per_lane; ++j)
        vectors[j] = column_of(j) < p_.columns ? __ldg(own + j * kLanes) : pad;
    } else {
#pragma unroll
      for (unsigned j = 0; j < vectors_per_lane; ++j) vectors[j] = __ldg(own + j * kLanes);
    }
  }

  // A bitonic network over the team's lanes. Ranks of 16 bits are sorted two at a time.
  __device__ static unsigned sorted(unsigned own) {
#pragma unroll
    for (int run = 1; run < int{kLanes}; run *= 2) {
#pragma unroll
      for (int step = run; step > 0; step /= 2) {
        const unsigned other = __shfl_xor_sync(kAllLanes, own, step == run ? 2 * run - 1 : step);
        const bool is_lower = (lane() & step) == 0;
        if constexpr (sizeof(K) == 2) {
          own = is_lower ? __vminu2(own, other) : __vmaxu2(own, other);
        } else {
          own = is_lower ? min(own, other) : max(own, other);
        }
      }
    }
    return own;
  }

  // With x sorted upwards and y downwards, the lesser of each lane's two are the lesser half of all.
  __device__ static unsigned median_of(uint2 ranks) {
    unsigned rank = 0;
    if constexpr (sizeof(K) == 2) {
      const unsigned both = sorted(ranks.x | ~ranks.y << 16U);
      rank = min(both & 0xffffU, ~both >> 16U);
    } else {
      rank = min(sorted(ranks.x), ~sorted(~ranks.y));
    }
    if constexpr (kLanes == 32) {
      rank = ~warp_min(~rank);
    } else {
#pragma unroll
      for (int step = 1; step < int{kLanes}; step *= 2) rank = max(rank, __shfl_xor_sync(kAllLanes, rank, step));
    }
    return rank;
  }

  template <bool kWithTies>
  __device__ void sift(const Vectors& vectors, unsigned bound, Masks& masks) const {
    constexpr unsigned per_mask = kVectorsPerMask<K>;
#pragma unroll
    for (unsigned m = 0; m < masks_per_lane; ++m)
      masks[m] = mask_within<K, per_mask, kWithTies>(vectors + m * per_mask, key_of<K>(bound, p_.flip), p_.flip);
  }

  __device__ static Slots slots_for(unsigned own) {
    unsigned through = own;
#pragma unroll
    for (unsigned step = 1; step < kLanes; step *= 2) {
      const unsigned other = __shfl_up_sync(kAllLanes, through, step, kLanes);
      if (lane() >= step) through += other;
    }
    return {through - own, __shfl_sync(kAllLanes, through, kLanes - 1, kLanes)};
  }
  __device__ static Slots slots_for(const Masks& masks) {
    unsigned own = 0;
#pragma unroll
    for (const unsigned mask : masks) own += __popc(mask);
    return slots_for(own);
  }

  // A vector keeps its keys that equal the bound if fewer than k such keys come before it.
  __device__ void drop_later_ties(const Vectors& vectors, unsigned bound, Masks& masks) const {
    Masks kept;
    sift<false>(vectors, bound, kept);
    unsigned before = 0;
#pragma unroll
    for (unsigned m = 0; m < masks_per_lane; ++m) {
#pragma unroll 1
      for (unsigned j = 0; j < kVectorsPerMask<K> && __any_sync(kAllLanes, before < p_.k); ++j) {
        const unsigned ties = masks[m] & ~kept[m] & bits_of_vector<K>(j);
        const Slots slots = slots_for(static_cast<unsigned>(__popc(ties)));
        if (before + slots.first < p_.k) kept[m] |= ties;
        before += slots.count;
      }
      masks[m] = kept[m];
    }
  }

  // The lanes list their columns, and then take equal shares of them to read the keys again, from the cache.
  __device__ void list_survivors(const Masks& masks, Slots slots, List& tags) const {
    Tag* slot = tags + slots.first;
#pragma unroll
    for (unsigned m = 0; m < masks_per_lane; ++m) {
#pragma unroll 1
      for (unsigned mask = masks[m]; mask != 0; ++slot)
        *slot = column_of(m * kVectorsPerMask<K>) + offset_of_bit<K>(take_bit(mask), kLanes);
    }
    if (lane() < 4) tags[slots.count + lane()] = no_tag;
    __syncwarp();
#pragma unroll 1
    for (unsigned i = lane(); i < slots.count; i += 2 * kLanes) {
      const unsigned j = i + kLanes < slots.count ? i + kLanes : i;
      const Tag first = tag_at(static_cast<unsigned>(tags[i]));
      const Tag second = tag_at(static_cast<unsigned>(tags[j]));
      tags[i] = first;
      tags[j] = second;
    }
    __syncwarp();
  }

  // At least k tags are less than no_tag, which is therefore never written.
  __device__ void place_by_counting(const List& tags, unsigned count) const {
    struct alignas(16) Four {
      Tag tags[4];
    };
#pragma unroll 1
    for (unsigned i = lane(); i < count; i += 2 * kLanes) {
      const Tag own[2] = {tags[i], tags[min(i + kLanes, count)]};
      unsigned places[2] = {};
#pragma unroll 1
      for (unsigned j = 0; j < count; j += 4) {
        const Four others = *reinterpret_cast<const Four*>(tags + j);
#pragma unroll
        for (const Tag other : others.tags) {
          count_if_less(places[0], other, own[0]);
          count_if_less(places[1], other, own[1]);
        }
      }
      write(places[0], own[0]);
      write(places[1], own[1]);
    }
  }

  // Goes through the row from left to right. Lane j holds the j-th least tag so far.
  __device__ __noinline__ static void place_by_insertion(const Problem<K>& p, unsigned number, unsigned bound) {
    constexpr unsigned loads = 8;
    const ShortRow row(p, number);
    const unsigned columns = p.columns;
    const auto last_lane = static_cast<int>(p.k - 1);
    Tag own = Tag{bound} << column_bits | column_mask;
#pragma unroll 1
    for (unsigned first = 0; first < columns; first += loads * kLanes) {
      Tag tags[loads];
#pragma unroll
      for (unsigned j = 0; j < loads; ++j) tags[j] = row.tag_at(first + j * kLanes + lane());
      const Tag last = __shfl_sync(kAllLanes, own, last_lane, kLanes);
#pragma unroll
      for (const Tag tag : tags) own = insert(own, tag, tag < last);
    }
    row.write(lane(), own);
  }

  // Inserts the tag of each lane that offers one, and returns this lane's part of the sorted list.
  __device__ static Tag insert(Tag own, Tag offered, bool is_offered) {
    const unsigned of_warp = __ballot_sync(kAllLanes, is_offered);
    if (of_warp == 0) return own;
    unsigned waiting = of_warp >> (threadIdx.x % 32 - lane()) & kAllLanes >> (32 - kLanes);
#pragma unroll 1
    do {
      const Tag tag = __shfl_sync(kAllLanes, offered, __ffs(static_cast<int>(waiting)) - 1, kLanes);
      const Tag before = __shfl_up_sync(kAllLanes, own, 1, kLanes);
      if (waiting != 0 && tag < own) own = lane() > 0 && tag < before ? before : tag;
      waiting &= waiting - 1;
    } while (__any_sync(kAllLanes, waiting != 0));
    return own;
  }

  const Problem<K>& p_;
  const unsigned number_;
  const Row<K> row_;
};

// Teams beyond the last row do that row again, so that all warps are whole.
template <class K, unsigned kLanes, unsigned kKeysPerLane>
__global__ void __launch_bounds__(kShortRowThreads) short_rows_kernel(const __grid_constant__ Problem<K> p) {
  using Team = ShortRow<K, kLanes, kKeysPerLane>;
  constexpr unsigned teams = kShortRowThreads / kLanes;
  alignas(16) __shared__ typename Team::List lists[teams];
  const unsigned team = threadIdx.x / kLanes;
  Team(p, min(blockIdx.x * teams + team, p.rows - 1)).select(lists[team]);
}

}  // namespace house::rows
