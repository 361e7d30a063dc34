// What the two methods for one array of keys share: the tuning, the problem and the memory.
#pragma once

#include "histogram.cuh"

namespace house::pairs {

// One block for each multiprocessor keeps the grid's barriers cheap, and 32 warps with 4 loads of 16 bytes each are
// enough to saturate the memory.
constexpr unsigned kBinBits = 10;
constexpr unsigned kThreads = 1U << kBinBits;
constexpr unsigned kLoadsInFlight = 4;
constexpr unsigned kChunksPerBlock = 2048;  // their minima stay in shared memory; beyond this, chunks grow
constexpr unsigned kGroupsPerWinner = 4;    // then about 1.15 k keys survive, and more groups gain little
constexpr unsigned kGroupsPerThread = 5;    // the groups' minima sit in registers while the bound is sought
constexpr unsigned kPosts = 16;             // of each block, in few_winners.cuh
constexpr unsigned kPostsPerThread = 3;

constexpr unsigned kWarps = kThreads / 32;
constexpr unsigned kMostRounds = 96 / kBinBits + 1;

template <class K>
using TagOf = std::conditional_t<sizeof(K) == 8, WideTag, NarrowTag>;
template <class K>
constexpr unsigned kMostSurvivors = sizeof(K) == 8 ? 1472 : 3968;  // what one block can rank from shared memory
template <class K>
constexpr unsigned kLargestSmallK =
    sizeof(K) == 8 ? 1024 : 2048;  // above this, survivors are merge-sorted in global memory

template <class K>
struct Tally {
  TagOf<K> minima[kGroupsPerThread * kThreads];
  unsigned ties[kGroupsPerThread * kThreads];   // at least so many keys of the group are within its minimum
  NarrowTag posts[kPostsPerThread * kThreads];  // all zero before the first call
  unsigned bins[kMostRounds][kThreads];
  unsigned survivors[2];  // one count for each attempt
};

template <class K>
struct Problem {
  const BitsOf<K>* keys;
  const std::uint32_t* values;
  BitsOf<K>* keys_out;
  std::uint32_t* values_out;
  Tally<K>* tally;
  TagOf<K>* survivors;  // `capacity` of them, and as many again for a large k
  unsigned n, k, capacity;
  unsigned flip;
  unsigned chunk_shift;  // a chunk is 2^this keys; chunk c belongs to block c % gridDim.x
  unsigned groups;       // for each block; a power of two
};

template <class K>
struct Shared {
  TagOf<K> tags[kMostSurvivors<K>];
  TagOf<K> warp_tags[kWarps];
  unsigned warp_ties[kWarps];
  Histogram<TagOf<K>, kBinBits> histogram;
  RankOf<K> chunk_ranks[kChunksPerBlock];
  RankOf<K> least_rank, greatest_rank;
  unsigned short wanted_chunks[kChunksPerBlock];
  unsigned next_chunk, wanted_count, kept_count, first_place;

  __device__ void clear() {
    if (threadIdx.x == 0) {
      least_rank = ~RankOf<K>{0};
      greatest_rank = 0;
      next_chunk = kWarps;
      wanted_count = kept_count = first_place = 0;
    }
    histogram.bins[threadIdx.x] = 0;
  }
};

template <class K>
__device__ __forceinline__ TagOf<K> tag_of(RankOf<K> rank, unsigned index) {
  return TagOf<K>{rank} << 32U | index;
}
template <class K>
__device__ __forceinline__ RankOf<K> rank_in(TagOf<K> tag) {
  return static_cast<RankOf<K>>(tag >> 32U);
}

// From L2, where another block has written it.
__device__ __forceinline__ NarrowTag load_tag(const NarrowTag* tag) { return __ldcg(tag); }
__device__ __forceinline__ WideTag load_tag(const WideTag* tag) {
  const ulonglong2 halves = __ldcg(reinterpret_cast<const ulonglong2*>(tag));
  return WideTag{halves.y} << 64U | halves.x;
}

}  // namespace house::pairs
