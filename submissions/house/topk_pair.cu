// Exact, stable top-k in one launch and one read of the keys.
//
// Each key becomes a 64-bit tag, its rank above its index. Tags are all different and sort as the answer must, so
// ties need no care after that, and the task is to find the k smallest tags.
//
//   1. Read the keys once, in chunks, and keep only the least rank of each chunk. This costs the same on any data.
//   2. Pool the chunks into about 4k groups. The k-th smallest of the groups' minima is a bound with at least k
//      keys under it, since each of those minima is one. Nothing is sampled, so it cannot be unlucky.
//   3. Read again only the chunks whose minimum is within the bound, about k of them, and keep the keys that are.
//      On random data a little over k survive. If too many do, as on sorted data, histograms tighten the bound.
//   4. A survivor's place in the output is the number of smaller ones. Only the k winners' values are ever read.
#include <cooperative_groups.h>
#include <cuda_runtime.h>

#include <algorithm>
#include <cstdint>
#include <stdexcept>
#include <type_traits>

namespace house {

// Tuning. One block for each multiprocessor keeps the grid's barriers cheap, and 32 warps with 8 loads of 16 bytes
// each are enough to saturate the memory.
constexpr unsigned kThreads = 1024;
constexpr unsigned kLoadsInFlight = 8;
constexpr unsigned kChunksPerBlock = 2048;  // their minima stay in shared memory; beyond this, chunks grow
constexpr unsigned kGroupsPerWinner = 4;    // then about 1.15 k keys survive, and more groups gain little
constexpr unsigned kGroupsPerThread = 5;    // the groups' minima sit in registers while the bound is sought
constexpr unsigned kMostSurvivors = 3072;   // what one block can rank from shared memory
constexpr unsigned kLargestSmallK = 2048;   // above this, survivors are merge-sorted in global memory

constexpr unsigned kWarps = kThreads / 32;
constexpr unsigned kRow = 128;  // the keys of one 16-byte load by a whole warp
constexpr unsigned kBinBits = 10;
constexpr unsigned kMostRounds = 64 / kBinBits + 1;
constexpr unsigned kAllLanes = 0xffffffffU;
static_assert(1U << kBinBits == kThreads, "a thread looks after one bin");

using Tag = unsigned long long;
constexpr Tag kNoTag = ~Tag{0};

struct Scratch {
  Tag minima[kGroupsPerThread * kThreads];
  unsigned bins[kMostRounds][kThreads];
  unsigned survivors[2];  // one count for each attempt
};

struct Problem {
  const float* keys;
  const std::uint32_t* values;
  float* keys_out;
  std::uint32_t* values_out;
  Scratch* scratch;
  Tag* survivors;  // `capacity` of them, and as many again for a large k
  unsigned n, k, capacity;
  unsigned flip;         // all ones for descending
  unsigned chunk_shift;  // a chunk is 2^this keys; chunk c belongs to block c % gridDim.x
  unsigned groups;       // for each block; a power of two
};

// The k-th smallest tag lies in [low, high], with `before` tags under that range and `inside` within it.
struct Range {
  Tag low, high;
  unsigned before, inside;

  __device__ unsigned shift() const {
    return static_cast<unsigned>(
        max(64 - __clzll(static_cast<long long>(high - low)) - static_cast<int>(kBinBits), 0));
  }
};

struct Shared {
  Tag tags[kMostSurvivors];
  Tag warp_tags[kWarps];
  unsigned chunk_ranks[kChunksPerBlock];
  unsigned short wanted_chunks[kChunksPerBlock];
  unsigned bins[kThreads];
  unsigned warp_counts[kWarps];
  Range range;
  unsigned least_rank, greatest_rank, wanted_count, kept_count, first_place;
};

// Adding zero turns -0 into +0, and any NaN into the one whose bits come after +Inf.
__device__ __forceinline__ unsigned rank_of(float key, unsigned flip) {
  const int bits = __float_as_int(__fadd_rn(key, 0.0F));
  return static_cast<unsigned>(bits) ^ (static_cast<unsigned>(bits >> 31) | 0x80000000U) ^ flip;
}
__device__ __forceinline__ unsigned least_rank(float4 v, unsigned flip) {
  return min(min(rank_of(v.x, flip), rank_of(v.y, flip)), min(rank_of(v.z, flip), rank_of(v.w, flip)));
}
__device__ __forceinline__ Tag tag_of(unsigned rank, unsigned index) { return Tag{rank} << 32U | index; }
__device__ __forceinline__ unsigned rank_in(Tag tag) { return static_cast<unsigned>(tag >> 32U); }

__device__ __forceinline__ unsigned warp_min(unsigned x) {
#if __CUDA_ARCH__ >= 800
  return __reduce_min_sync(kAllLanes, x);
#else
  for (int step = 16; step > 0; step /= 2) x = min(x, __shfl_xor_sync(kAllLanes, x, step));
  return x;
#endif
}
__device__ __forceinline__ unsigned warp_sum(unsigned x) {
#if __CUDA_ARCH__ >= 800
  return __reduce_add_sync(kAllLanes, x);
#else
  for (int step = 16; step > 0; step /= 2) x += __shfl_xor_sync(kAllLanes, x, step);
  return x;
#endif
}

// Four keys from `index` on. Past the end the last key repeats, which changes no minimum.
__device__ __forceinline__ float4 load_four(const Problem& p, unsigned index) {
  if (index + 4 <= p.n) return __ldg(reinterpret_cast<const float4*>(p.keys + index));
  const float* last = p.keys + p.n - 1;
  return {*(index < p.n ? p.keys + index : last), *(index + 1 < p.n ? p.keys + index + 1 : last), *last, *last};
}

__device__ __forceinline__ unsigned chunk_start(const Problem& p, unsigned own_chunk) {
  return (own_chunk * gridDim.x + blockIdx.x) << p.chunk_shift;
}

// Step 1. Returns how many chunks this block has.
__device__ __forceinline__ unsigned read_minima(const Problem& p, Shared& s) {
  const unsigned lane = threadIdx.x % 32;
  const unsigned chunks = (((p.n - 1) >> p.chunk_shift) + gridDim.x - blockIdx.x) / gridDim.x;
  Tag least = kNoTag;
  for (unsigned chunk = threadIdx.x / 32; chunk < chunks; chunk += kWarps) {
    unsigned index = chunk_start(p, chunk);
    const unsigned end = min(index + (1U << p.chunk_shift), p.n);
    unsigned rank = ~0U;
    for (; index + kLoadsInFlight * kRow <= end; index += kLoadsInFlight * kRow) {
      float4 v[kLoadsInFlight];
#pragma unroll
      for (unsigned j = 0; j < kLoadsInFlight; ++j)
        v[j] = __ldg(reinterpret_cast<const float4*>(p.keys + index) + j * 32 + lane);
#pragma unroll
      for (const float4 four : v) rank = min(rank, least_rank(four, p.flip));
    }
#pragma unroll 1
    for (; index < end; index += 2 * kRow) {
      const float4 a = load_four(p, index + 4 * lane);
      const float4 b = load_four(p, index + kRow + 4 * lane);
      rank = min(rank, min(least_rank(a, p.flip), least_rank(b, p.flip)));
    }
    rank = warp_min(rank);
    if (lane == 0) s.chunk_ranks[chunk] = rank;
    least = min(least, tag_of(rank, end - 1));  // no smaller than the tag of the key that has this rank
  }
  if (lane == 0) s.warp_tags[threadIdx.x / 32] = least;
  __syncthreads();
  if (threadIdx.x < 32) {
    least = s.warp_tags[lane];
    for (unsigned step = 16; step >= p.groups; step /= 2)
      least = min(least, __shfl_xor_sync(kAllLanes, least, static_cast<int>(step)));
    if (lane < p.groups) p.scratch->minima[blockIdx.x * p.groups + lane] = least;
  }
  return chunks;
}

// Shrinks the range to the bin that holds the k-th tag. Each thread brings one bin's count.
__device__ __forceinline__ Range narrow(const Range& range, unsigned count, unsigned k, Shared& s) {
  const unsigned lane = threadIdx.x % 32;
  unsigned through = count;
#pragma unroll
  for (unsigned step = 1; step < 32; step *= 2) {
    const unsigned other = __shfl_up_sync(kAllLanes, through, step);
    if (lane >= step) through += other;
  }
  if (lane == 31) s.warp_counts[threadIdx.x / 32] = through;
  __syncthreads();
  through += range.before + warp_sum(lane < threadIdx.x / 32 ? s.warp_counts[lane] : 0);
  if (through >= k && through - count < k) {
    const Tag low = range.low + (Tag{threadIdx.x} << range.shift());
    s.range = {low, low + min(range.high - low, (Tag{1} << range.shift()) - 1), through - count, count};
  }
  __syncthreads();
  return s.range;
}

// Step 2. Every block works out the same bound, which is cheaper than one more barrier. Only `low` and `high` of
// the result hold: no tag is under the one, and at least k are within the other.
__device__ __forceinline__ Range find_bound(const Problem& p, Shared& s) {
  const unsigned chunks = ((p.n - 1) >> p.chunk_shift) + 1;
  const unsigned groups = gridDim.x * p.groups;
  if (min(chunks, groups) < p.k) return {0, kNoTag, 0, 0};
  Tag own[kGroupsPerThread];
  unsigned least = ~0U;
  unsigned greatest = 0;
#pragma unroll
  for (unsigned j = 0; j < kGroupsPerThread; ++j) {
    const unsigned group = j * kThreads + threadIdx.x;
    own[j] = group < groups ? __ldcg(p.scratch->minima + group) : kNoTag;
  }
#pragma unroll
  for (const Tag tag : own) {
    least = min(least, rank_in(tag));
    if (tag != kNoTag) greatest = max(greatest, rank_in(tag));
  }
  least = warp_min(least);
  greatest = ~warp_min(~greatest);
  if (threadIdx.x % 32 == 0) {
    atomicMin(&s.least_rank, least);
    atomicMax(&s.greatest_rank, greatest);
  }
  __syncthreads();
  const Tag lowest = tag_of(s.least_rank, 0);
  Range range{lowest, tag_of(s.greatest_rank, p.n - 1), 0, 0};
  do {  // once, on random data; the bound need only be near the k-th minimum
    const unsigned shift = range.shift();
#pragma unroll
    for (const Tag tag : own) {
      if (tag >= range.low && tag <= range.high) atomicAdd(&s.bins[(tag - range.low) >> shift], 1);
    }
    __syncthreads();
    const unsigned count = s.bins[threadIdx.x];
    s.bins[threadIdx.x] = 0;
    range = narrow(range, count, p.k, s);
  } while (range.before + range.inside > p.k + p.k / 4 + 32);
  return {lowest, range.high, 0, 0};
}

// Step 3. Calls visit(tag) for each of this block's keys that is within the bound.
template <class Visit>
__device__ __forceinline__ void visit_within(const Problem& p, Shared& s, unsigned chunks, Tag bound, Visit visit) {
  for (unsigned chunk = threadIdx.x; chunk < chunks; chunk += kThreads) {
    if (tag_of(s.chunk_ranks[chunk], chunk_start(p, chunk)) > bound) continue;
    s.wanted_chunks[atomicAdd(&s.wanted_count, 1)] = static_cast<unsigned short>(chunk);
  }
  __syncthreads();
  const unsigned keys = s.wanted_count << p.chunk_shift;
  const auto index_of = [&](unsigned key) {
    return chunk_start(p, s.wanted_chunks[key >> p.chunk_shift]) + (key & ((1U << p.chunk_shift) - 1));
  };
  // Asking for all of it at once turns several trips to memory into one.
  for (unsigned key = 4 * kThreads + 32 * threadIdx.x; key < keys; key += 32 * kThreads) {
    asm volatile("prefetch.global.L2 [%0];" : : "l"(p.keys + min(index_of(key), p.n - 1)));
  }
#pragma unroll 1
  for (unsigned key = 4 * threadIdx.x; key < keys; key += 4 * kThreads) {
    const unsigned first = index_of(key);
    float4 v = load_four(p, first);
    if (least_rank(v, p.flip) > rank_in(bound)) continue;
#pragma unroll 1
    for (unsigned index = first; index < min(first + 4, p.n); ++index, v = {v.y, v.z, v.w, v.w}) {
      if (const Tag tag = tag_of(rank_of(v.x, p.flip), index); tag <= bound) visit(tag);
    }
  }
  __syncthreads();
  if (threadIdx.x == 0) s.wanted_count = 0;
}

// Adds this block's survivors to the grid's list. The count goes on past the capacity, which shows an overflow.
__device__ __forceinline__ void keep_survivors(const Problem& p, Shared& s, unsigned chunks, Tag bound,
                                               unsigned* count) {
  const bool small = p.k <= kLargestSmallK;
  visit_within(p, s, chunks, bound, [&](Tag tag) {
    if (const unsigned place = atomicAdd(&s.kept_count, 1); place < kMostSurvivors) {
      s.tags[place] = tag;
      asm volatile("prefetch.global.L2 [%0];" : : "l"(p.values + static_cast<unsigned>(tag)));
    } else if (!small) {
      p.survivors[atomicAdd(count, 1)] = tag;
    }
  });
  const unsigned kept = small ? s.kept_count : min(s.kept_count, kMostSurvivors);
  if (threadIdx.x == 0 && kept > 0) s.first_place = atomicAdd(count, kept);
  __syncthreads();
  if (threadIdx.x == 0) s.kept_count = 0;
  if (s.first_place + kept > p.capacity) return;
  for (unsigned i = threadIdx.x; i < kept; i += kThreads) p.survivors[s.first_place + i] = s.tags[i];
}

// Radix selection over the keys within the bound, until few enough are left.
__device__ __forceinline__ Tag tighten(const Problem& p, Shared& s, unsigned chunks, Range range) {
  const cooperative_groups::grid_group grid = cooperative_groups::this_grid();
  for (unsigned round = blockIdx.x; round < kMostRounds; round += gridDim.x)
    p.scratch->bins[round][threadIdx.x] = 0;
  grid.sync();
  unsigned round = 0;
  do {
    const unsigned shift = range.shift();
    visit_within(p, s, chunks, range.high, [&](Tag tag) {
      if (tag >= range.low) atomicAdd(&s.bins[(tag - range.low) >> shift], 1);
    });
    unsigned* bin = &p.scratch->bins[round++][threadIdx.x];
    if (s.bins[threadIdx.x] > 0) atomicAdd(bin, s.bins[threadIdx.x]);
    s.bins[threadIdx.x] = 0;
    grid.sync();
    range = narrow(range, __ldcg(bin), p.k, s);
  } while (range.before + range.inside > p.capacity);
  return range.high;
}

// Step 4. A warp takes one survivor, and its lanes share the counting.
__device__ __forceinline__ void place_by_counting(const Problem& p, const Shared& s, unsigned count) {
  const unsigned lane = threadIdx.x % 32;
  for (unsigned i = threadIdx.x / 32 * gridDim.x + blockIdx.x; i < count; i += kWarps * gridDim.x) {
    const Tag tag = s.tags[i];
    const float key = __ldg(p.keys + static_cast<unsigned>(tag));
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
__device__ __forceinline__ void place_by_merging(const Problem& p, unsigned count) {
  const unsigned first = blockIdx.x * kThreads + threadIdx.x;
  const unsigned step = gridDim.x * kThreads;
  Tag* from = p.survivors;
  Tag* to = p.survivors + p.capacity;
  for (unsigned run = 1; run < count; run *= 2) {
    for (unsigned i = first; i < count; i += step) {
      const Tag tag = __ldcg(from + i);
      const unsigned neighbour = min((i ^ run) & ~(run - 1), count);
      unsigned smaller = 0;
      for (unsigned most = min(run, count - neighbour); smaller < most;) {
        const unsigned middle = (smaller + most) / 2;
        if (__ldcg(from + neighbour + middle) < tag) {
          smaller = middle + 1;
        } else {
          most = middle;
        }
      }
      to[(i & ~run) + smaller] = tag;
    }
    cooperative_groups::this_grid().sync();
    Tag* const merged = to;
    to = from;
    from = merged;
  }
  for (unsigned i = first; i < p.k; i += step) {
    const auto index = static_cast<unsigned>(__ldcg(from + i));
    p.keys_out[i] = p.keys[index];
    p.values_out[i] = p.values[index];
  }
}

// With the cache cold even the code comes from memory, so the common path is kept short and straight.
template <bool kLargeK>
__global__ void __launch_bounds__(kThreads, 1) select_kernel(const Problem p) {
  __shared__ Shared s;
  const cooperative_groups::grid_group grid = cooperative_groups::this_grid();
  unsigned* counts = p.scratch->survivors;
  if (threadIdx.x == 0) {
    s.least_rank = ~0U;
    s.greatest_rank = s.wanted_count = s.kept_count = s.first_place = 0;
    if (blockIdx.x == 0) counts[0] = counts[1] = 0;
  }
  s.bins[threadIdx.x] = 0;
  const unsigned chunks = read_minima(p, s);
  grid.sync();
  const Range range = find_bound(p, s);

  if constexpr (kLargeK) {
    keep_survivors(p, s, chunks, p.n <= p.capacity ? kNoTag : tighten(p, s, chunks, range), counts);
    grid.sync();
    place_by_merging(p, __ldcg(counts));
  } else {
    Tag bound = range.high;
    unsigned count = 0;
#pragma unroll 1
    for (;; ++counts) {
      keep_survivors(p, s, chunks, bound, counts);
      grid.sync();
      // The likely part of the list is fetched along with its length, not after it.
      count = __ldcg(counts);
      const unsigned likely = min(p.k + p.k / 2 + 64, kMostSurvivors);
      for (unsigned i = threadIdx.x; i < likely; i += kThreads) s.tags[i] = __ldcg(p.survivors + i);
      if (__builtin_expect(count <= kMostSurvivors, 1)) {
        for (unsigned i = likely + threadIdx.x; i < count; i += kThreads) s.tags[i] = __ldcg(p.survivors + i);
        break;
      }
      bound = tighten(p, s, chunks, range);
    }
    __syncthreads();
    place_by_counting(p, s, count);
  }
}

inline void check(cudaError_t result) {
  if (result != cudaSuccess) throw std::runtime_error(cudaGetErrorString(result));
}

}  // namespace house

template <class K, class V>
  requires std::is_same_v<K, float> && std::is_same_v<V, std::uint32_t>
class TopkPairAlgorithm {
 public:
  TopkPairAlgorithm() {
    int device = 0;
    int multiprocessors = 0;
    house::check(cudaGetDevice(&device));
    house::check(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device));
    blocks_ = static_cast<unsigned>(multiprocessors);
    reserve(house::kMostSurvivors);
  }
  TopkPairAlgorithm(const TopkPairAlgorithm&) = delete;
  TopkPairAlgorithm& operator=(const TopkPairAlgorithm&) = delete;
  ~TopkPairAlgorithm() { cudaFree(scratch_); }

  void topk(const K* keys_in, K* keys_out, const V* values_in, V* values_out, int n, int k, bool descending) {
    using namespace house;
    Problem p{keys_in, values_in, keys_out, values_out};
    p.n = static_cast<unsigned>(n);
    p.k = static_cast<unsigned>(k);
    p.flip = descending ? ~0U : 0;
    const bool large = p.k > kLargestSmallK;
    p.capacity = large ? std::min(p.k + p.k / 8, p.n) : kMostSurvivors;
    reserve(large ? std::size_t{2} * p.capacity : p.capacity);
    p.scratch = scratch_;
    p.survivors = reinterpret_cast<Tag*>(scratch_ + 1);

    // Short chunks give every warp of a small problem some work. A large one wants all its loads in flight.
    p.chunk_shift = p.n >= 4 * kLoadsInFlight * kRow * kWarps * blocks_ ? 10 : 8;
    while ((p.n >> p.chunk_shift) >= kChunksPerBlock * blocks_) ++p.chunk_shift;
    p.groups = 1;
    while (p.groups < kWarps && p.groups * blocks_ / kGroupsPerWinner < p.k &&
           2 * p.groups * blocks_ <= kGroupsPerThread * kThreads) {
      p.groups *= 2;
    }
    void* arguments[] = {&p};
    const auto kernel = large ? select_kernel<true> : select_kernel<false>;
    check(cudaLaunchCooperativeKernel(reinterpret_cast<void*>(kernel), blocks_, kThreads, arguments));
  }

 private:
  void reserve(std::size_t tags) {
    if (tags <= reserved_) return;
    house::check(cudaFree(scratch_));
    house::check(cudaMalloc(&scratch_, sizeof(house::Scratch) + tags * sizeof(house::Tag)));
    reserved_ = tags;
  }

  unsigned blocks_ = 0;
  house::Scratch* scratch_ = nullptr;
  std::size_t reserved_ = 0;
};
