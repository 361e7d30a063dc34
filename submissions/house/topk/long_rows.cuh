// The first k of a row by one block, or where rows are few, by one block for each segment of it.
//
//   1. Guess a bound, and keep the keys within it in one read. On random data a few more than k survive.
//   2. If the guess was wrong, as on sorted or heavily tied data, read again with a bound that is certain.
//   3. Each segment posts its survivors, and the last one collects them.
//   4. Sort the survivors.
#pragma once

#include "certain_bound.cuh"
#include "guessed_bound.cuh"

namespace house::rows {

// Global memory through which segments pass on their survivors. A slot holds kNoTag until it is filled.
struct Posts {
  static constexpr Tag blank = kNoTag - 1;  // fills the slots that a segment has no tag for

  Tag* memory;
  unsigned slots;  // for each segment; at least k, and a row's fit in one block's list

  __device__ Tag* of_segment(unsigned segment) const { return memory + (blockIdx.x * gridDim.y + segment) * slots; }
};

struct Plan {
  Cut cut;
  Guess guess;
  Posts posts;
};

template <unsigned kBits, class K, class Put>
__device__ __forceinline__ void place(const Segment<K>& segment, Survivors survivors, unsigned wanted, Put put) {
  const Tag low = segment.tag_of(survivors.ranks.least, 0);
  const Tag high = (Tag{survivors.ranks.greatest} + 1) << segment.index_bits;
  Shared<kBits>::get().list.place(survivors.count, wanted, low, high, put);
}

// Step 2, which writes the row's first k or posts the segment's. More than half the list's capacity are selected in
// batches, each of the tags after the last one's. It is not inlined, which keeps the common path short.
template <class K, unsigned kBits>
__device__ __noinline__ void select_for_certain(const Problem<K>& p, const Plan& plan, Survivors survivors) {
  constexpr unsigned capacity = BlockSort<kBits>::capacity;
  Shared<kBits>& s = Shared<kBits>::get();
  const Segment<K> segment(p, plan.cut);
#pragma unroll 1
  for (unsigned written = 0; written < p.k; written += capacity / 2) {
    const unsigned batch = min(p.k - written, capacity / 2);
    if (written > 0 || survivors.count < batch || survivors.count > capacity)
      survivors = keep_for_certain<kBits>(segment, written == 0 ? 0 : s.last_written + 1, batch);
    place<kBits>(segment, survivors, batch, [&](unsigned place, Tag tag) {
      if (plan.cut.segments > 1) {
        static_cast<volatile Tag*>(plan.posts.of_segment(blockIdx.y))[place] = tag;
      } else {
        segment.write(written + place, tag);
        if (place + 1 == batch) s.last_written = tag;
      }
    });
    __syncthreads();
  }
}

// Step 3. Fills this segment's slots from `first` on, with the list's tags up to `count` and then with blanks.
template <unsigned kBits>
__device__ __forceinline__ void post(const Posts& posts, unsigned first, unsigned count) {
  volatile Tag* slots = posts.of_segment(blockIdx.y);
#pragma unroll 1
  for (unsigned i = first + threadIdx.x; i < posts.slots; i += 1U << kBits)
    slots[i] = i < count ? Shared<kBits>::get().list.tags[i] : Posts::blank;
}

// Waits for each of the row's slots, and leaves it empty for the next call. The blocks that fill them start before
// this one and wait for nothing.
template <unsigned kBits, class K>
__device__ __forceinline__ Survivors collect(const Segment<K>& segment, const Posts& posts) {
  Shared<kBits>& s = Shared<kBits>::get();
  volatile Tag* slots = posts.of_segment(0);
  __syncthreads();
  s.list.clear();
  __syncthreads();
  Extremes kept;
#pragma unroll 1
  for (unsigned i = threadIdx.x; i < gridDim.y * posts.slots; i += 1U << kBits) {
    Tag tag = slots[i];
    while (tag == kNoTag) tag = slots[i];
    slots[i] = kNoTag;
    if (tag == Posts::blank) continue;
    s.list.tags[atomicAdd(&s.list.count, 1)] = tag;
    kept.add(segment.rank_in(tag));
  }
  return s.survivors(kept);
}

template <class K, unsigned kBits, unsigned kLoads, bool kSegmented>
__global__ void __launch_bounds__(1U << kBits, kSegmented ? 1 : 1024U >> kBits)
    long_rows_kernel(const __grid_constant__ Problem<K> p, const __grid_constant__ Plan plan) {
  const Segment<K> segment(p, plan.cut);
  if (kSegmented && 4 * threadIdx.x < plan.posts.slots)
    prefetch(plan.posts.of_segment(blockIdx.y) + 4 * threadIdx.x);
  Survivors survivors{};
  if (plan.guess.quota > 0) survivors = GuessingReader<K, kBits, kLoads>(segment, plan.guess).keep_survivors();
  const unsigned room = kSegmented ? plan.posts.slots : BlockSort<kBits>::capacity;
  const bool is_right = survivors.count >= p.k && survivors.count <= room;
  if (!is_right) {
    select_for_certain<K, kBits>(p, plan, survivors);
    if (!kSegmented) return;
  }
  if constexpr (kSegmented) {
    post<kBits>(plan.posts, is_right ? 0 : p.k, is_right ? survivors.count : 0);
    if (blockIdx.y + 1 < gridDim.y) return;
    survivors = collect<kBits>(segment, plan.posts);
  }
  place<kBits>(segment, survivors, p.k, [&](unsigned place, Tag tag) { segment.write(place, tag); });
}

}  // namespace house::rows
