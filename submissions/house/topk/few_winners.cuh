// The first few of an array that fits in the grid's registers, with one exchange between the blocks.
//
// Each block posts its 16 smallest tags, and reads all the others'. Every key that comes before the least of the
// blocks' last posts has been posted, so if there are k of those, a post's place is the number of smaller ones.
#pragma once

#include "pair_problem.cuh"

namespace house::pairs {

constexpr unsigned kVectorsPerThread = 2;
constexpr unsigned kMostCandidates = 2 * kWarps;
// Every call turns this bit over in all posts, which tells a new one from an old one with nothing to clear.
constexpr NarrowTag kTurn = 1U << 31U;

// Each block needs kPosts whole warps, and should expect no more than four winners.
template <class K>
bool has_few_winners(unsigned n, unsigned k, unsigned blocks) {
  const unsigned warp_of_each_block = 32 * kPerVector<K> * blocks;
  return sizeof(K) == 4 && blocks * kPosts <= kPostsPerThread * kThreads && k <= 4 * blocks &&
         n >= kPosts * warp_of_each_block && n <= kVectorsPerThread * kWarps * warp_of_each_block;
}

// Leaves in s.tags the block's keys up to the kPosts-th of its warps' minima, of which there are about 22.
template <class K>
__device__ __forceinline__ void find_candidates(const Problem<K>& p, Shared<K>& s) {
  const unsigned lane = threadIdx.x % 32;
  const unsigned warp = threadIdx.x / 32;
  const auto first_of = [&](unsigned j) {
    return (((j * kWarps + warp) * gridDim.x + blockIdx.x) * 32 + lane) * kPerVector<K>;
  };
  uint4 vectors[kVectorsPerThread] = {};
#pragma unroll
  for (unsigned j = 0; j < kVectorsPerThread; ++j) {
    if (first_of(j) < p.n) vectors[j] = load_vector<K>(p.keys, first_of(j), 0, p.n);
  }
  s.clear();
  if (threadIdx.x == 0)
    s.first_place = static_cast<unsigned>(~__ldcg(p.tally->posts + blockIdx.x * kPosts) & kTurn);
  unsigned ranks[kVectorsPerThread];
#pragma unroll
  for (unsigned j = 0; j < kVectorsPerThread; ++j)
    ranks[j] = first_of(j) < p.n ? least_rank<K>(vectors[j], p.flip) : ~0U;
  const unsigned least = warp_min(min(ranks[0], ranks[1]));
  if (lane == 0) s.chunk_ranks[warp] = least;
  __syncthreads();
  const unsigned other = s.chunk_ranks[lane];
  if (__popc(__ballot_sync(kAllLanes, other < least || (other == least && lane < warp))) == kPosts - 1)
    s.greatest_rank = least;
  __syncthreads();
  const unsigned bound = s.greatest_rank;
#pragma unroll
  for (unsigned j = 0; j < kVectorsPerThread; ++j) {
    if (ranks[j] > bound) continue;
#pragma unroll 1
    for (unsigned index = first_of(j); index < min(first_of(j) + kPerVector<K>, p.n);
         ++index, vectors[j] = shifted<K>(vectors[j])) {
      const unsigned rank = rank_of<K>(vectors[j].x, p.flip);
      if (rank <= bound) s.tags[min(atomicAdd(&s.kept_count, 1), kMostCandidates)] = tag_of<K>(rank, index);
    }
  }
  __syncthreads();
}

// Leaves the posts in s.warp_tags too. A block with too many candidates posts zeros, before which nothing comes.
template <class K>
__device__ __forceinline__ void post_candidates(const Problem<K>& p, Shared<K>& s) {
  const unsigned lane = threadIdx.x % 32;
  const unsigned count = s.kept_count;
#pragma unroll 1
  for (unsigned i = threadIdx.x / 32; i < min(count, kMostCandidates); i += kWarps) {
    const NarrowTag tag = count <= kMostCandidates ? s.tags[i] : 0;
    const unsigned smaller = warp_sum((lane < count && s.tags[lane] < tag ? 1U : 0U) +
                                      (lane + 32 < count && s.tags[lane + 32] < tag ? 1U : 0U));
    const unsigned place = count <= kMostCandidates ? smaller : i;
    if (lane != 0 || place >= kPosts) continue;
    static_cast<volatile NarrowTag*>(p.tally->posts)[blockIdx.x * kPosts + place] = tag | s.first_place;
    s.warp_tags[place] = tag;
  }
  __syncthreads();
}

// False, in every block and with nothing written, if some block may hold a winner that it has not posted.
template <class K>
__device__ __forceinline__ bool select_few_winners(const Problem<K>& p, Shared<K>& s) {
  find_candidates(p, s);
  post_candidates(p, s);
  const auto index = static_cast<unsigned>(s.warp_tags[threadIdx.x % kPosts]);
  const unsigned key = threadIdx.x < kPosts ? __ldg(p.keys + index) : 0;
  const unsigned value = threadIdx.x < kPosts ? __ldg(p.values + index) : 0;

  const NarrowTag turn = s.first_place;
  const auto exists = [](unsigned j) { return j * kThreads + threadIdx.x < gridDim.x * kPosts; };
  NarrowTag posts[kPostsPerThread];
  for (NarrowTag old = kTurn; (old & kTurn) != 0;) {
    old = 0;
#pragma unroll
    for (unsigned j = 0; j < kPostsPerThread; ++j) {
      posts[j] =
          exists(j) ? static_cast<volatile NarrowTag*>(p.tally->posts)[j * kThreads + threadIdx.x] ^ turn : ~kTurn;
      old |= posts[j];
    }
  }
  unsigned limit = ~0U;
#pragma unroll
  for (const NarrowTag post : posts) {
    if (threadIdx.x % kPosts == kPosts - 1) limit = min(limit, rank_in<K>(post));
    if (post >= s.warp_tags[kPosts - 1]) continue;
    unsigned not_above = 0;  // of this block's own posts
#pragma unroll
    for (unsigned step = kPosts / 2; step > 0; step /= 2)
      not_above += s.warp_tags[not_above + step - 1] <= post ? step : 0;
    atomicAdd(&s.histogram.bins[not_above], 1);
  }
  limit = warp_min(limit);
  if (threadIdx.x % 32 == 0) atomicMin(&s.least_rank, limit);
  __syncthreads();
  unsigned certain = 0;
#pragma unroll
  for (const NarrowTag post : posts) certain += rank_in<K>(post) < s.least_rank ? 1 : 0;
  certain = warp_sum(certain);
  if (threadIdx.x % 32 == 0) atomicAdd(&s.wanted_count, certain);
  const unsigned place = threadIdx.x < 32 ? warp_running_sum(s.histogram.bins[threadIdx.x]) : 0;
  __syncthreads();
  const bool is_certain = s.wanted_count >= p.k;
  if (is_certain && threadIdx.x < kPosts && place < p.k) {
    p.keys_out[place] = key;
    p.values_out[place] = value;
  }
  if (!is_certain) __syncthreads();
  return is_certain;
}

}  // namespace house::pairs
