// Stable radix sort in one count and four passes, each of which reads and writes every pair once (Onesweep).
//
// A block sorts a tile by one byte in shared memory, so that its pairs leave in runs. It learns where each run goes
// from the tiles before it, which post their counts as soon as they have them. Every other pass writes keys and
// values side by side, which doubles a run's bytes and halves its stores.
#ifndef THREADS
#define THREADS 512
#endif
#ifndef PER_THREAD
#define PER_THREAD 14  // the larger a tile, the longer its runs; with more, a thread's pairs leave its registers
#endif
#ifndef BLOCKS
#define BLOCKS 2  // on a multiprocessor, so that one moves memory while another ranks
#endif
#ifndef LOOK
#define LOOK 4  // earlier tiles that are asked at once, since each answer takes a trip to L2
#endif

#include <algorithm>
#include <cstdint>
#include <stdexcept>
#include <type_traits>

#include "scratch.cuh"

namespace house {

constexpr unsigned kDigits = 256;
constexpr unsigned kPasses = 4;
constexpr unsigned kAllLanes = 0xffffffffU;

// A tile's post for a digit is zero until it has counted, then its count plus one, and at last this bit with the
// place where its run ends.
constexpr unsigned kPlaced = 0x80000000U;

struct Tally {
  unsigned counts[kPasses][kDigits];
  unsigned tickets[kDigits];  // one for each pass
};

// Adding zero turns -0 into +0, and any NaN into the one whose bits come after +Inf. `flip` is all ones for
// descending.
__device__ inline unsigned digit_of(unsigned key, unsigned flip, unsigned pass) {
  const int bits = __float_as_int(__fadd_rn(__uint_as_float(key), 0.0F));
  const unsigned rank = static_cast<unsigned>(bits) ^ (static_cast<unsigned>(bits >> 31) | 0x80000000U) ^ flip;
  return rank >> 8 * pass & 255U;
}

// With 32 copies of each count, every lane has a bank to itself.
template <unsigned kCopies>
__global__ void __launch_bounds__(1024)
    count_digits(const unsigned* keys, unsigned n, unsigned flip, Tally* tally) {
  extern __shared__ unsigned copies[];
  for (unsigned i = threadIdx.x; i < kPasses * kDigits * kCopies; i += 1024) copies[i] = 0;
  __syncthreads();
  const auto count = [&](unsigned key) {
#pragma unroll
    for (unsigned pass = 0; pass < kPasses; ++pass)
      atomicAdd(&copies[(pass * kDigits + digit_of(key, flip, pass)) * kCopies + threadIdx.x % kCopies], 1U);
  };
  if (blockIdx.x == 0 && threadIdx.x < n % 4) count(keys[n - 1 - threadIdx.x]);
  for (unsigned first = blockIdx.x * 4096 + threadIdx.x; first < n / 4; first += gridDim.x * 4096) {
    uint4 four[4] = {};
#pragma unroll
    for (unsigned j = 0; j < 4; ++j) {
      if (first + j * 1024 < n / 4) four[j] = reinterpret_cast<const uint4*>(keys)[first + j * 1024];
    }
#pragma unroll
    for (unsigned j = 0; j < 4; ++j) {
      if (first + j * 1024 < n / 4) count(four[j].x), count(four[j].y), count(four[j].z), count(four[j].w);
    }
  }
  __syncthreads();
  unsigned total = 0;
  for (unsigned copy = 0; copy < kCopies; ++copy)
    total += copies[threadIdx.x * kCopies + (copy + threadIdx.x) % kCopies];
  if (total > 0) atomicAdd(&tally->counts[threadIdx.x / kDigits][threadIdx.x % kDigits], total);
}

struct Apart {
  unsigned *keys, *values;

  __device__ uint2 get(unsigned i) const { return {keys[i], values[i]}; }
  __device__ void put(unsigned i, uint2 pair) const { keys[i] = pair.x, values[i] = pair.y; }
};

struct Together {
  uint2* pairs;

  __device__ uint2 get(unsigned i) const { return pairs[i]; }
  __device__ void put(unsigned i, uint2 pair) const { pairs[i] = pair; }
};

template <unsigned kThreads>
struct Tile {
  static constexpr unsigned size = kThreads * PER_THREAD;

  uint2 pairs[size];
  unsigned places[kThreads / 32][kDigits];  // each warp's counts, and then where its next pair of a digit goes
  unsigned shifts[kDigits];                 // from a place in the tile to one in the output
  unsigned warp_totals[kThreads / 32];
  unsigned number;
};

// The sum of the values of the threads before this one.
__device__ inline unsigned sum_before(unsigned value, unsigned* warp_totals) {
  unsigned sum = value;
#pragma unroll
  for (unsigned distance = 1; distance < 32; distance *= 2) {
    const unsigned other = __shfl_up_sync(kAllLanes, sum, distance);
    if (threadIdx.x % 32 >= distance) sum += other;
  }
  if (threadIdx.x % 32 == 31) warp_totals[threadIdx.x / 32] = sum;
  __syncthreads();
#pragma unroll
  for (unsigned warp = 0; warp < kDigits / 32; ++warp) sum += warp < threadIdx.x / 32 ? warp_totals[warp] : 0;
  return sum - value;
}

// The lanes that hold the same digit. __match_any_sync takes a turn for each different one; this takes eight.
__device__ inline unsigned peers_of(unsigned digit) {
  unsigned peers = kAllLanes;
#pragma unroll
  for (unsigned bit = 1; bit < kDigits; bit *= 2) {
    const bool set = (digit & bit) != 0;
    const unsigned with = __ballot_sync(kAllLanes, set);
    peers &= set ? with : ~with;
  }
  return peers;
}

// Where this thread's digit ends in the tiles before `number`. They all have started, so none waits for this one.
__device__ inline unsigned look_back(const volatile unsigned* posts, unsigned number) {
  for (unsigned sum = 0;; number -= LOOK) {
    const auto read = [&](unsigned back) {
      return posts[(back < number ? number - 1 - back : 0) * kDigits + threadIdx.x];
    };
    unsigned seen[LOOK];
#pragma unroll
    for (unsigned back = 0; back < LOOK; ++back) seen[back] = read(back);
#pragma unroll
    for (unsigned back = 0; back < LOOK; ++back) {
      while (seen[back] == 0) seen[back] = read(back);
      if (seen[back] >= kPlaced) return sum + (seen[back] - kPlaced);
      sum += seen[back] - 1;
    }
  }
}

struct Pass {
  Tally* tally;
  volatile unsigned* posts;
  unsigned n, flip, number;
};

// With kWhole false, the places beyond the input hold the last digit, and so stay behind every pair.
template <unsigned kThreads, bool kWhole, class From, class To>
__device__ void move_tile(Tile<kThreads>& tile, From from, To to, Pass pass) {
  const unsigned number = tile.number;
  const unsigned left = pass.n - number * tile.size;
  const unsigned lane = threadIdx.x % 32;
  const unsigned first = threadIdx.x / 32 * 32 * PER_THREAD + lane;
  unsigned* places = tile.places[threadIdx.x / 32];
  uint2 own[PER_THREAD] = {};
  const auto is_there = [&](unsigned j) { return kWhole || first + 32 * j < left; };
  const auto digit = [&](unsigned j) {
    return is_there(j) ? digit_of(own[j].x, pass.flip, pass.number) : kDigits - 1;
  };
#pragma unroll
  for (unsigned j = 0; j < PER_THREAD; ++j) {
    if (is_there(j)) own[j] = from.get(number * tile.size + first + 32 * j);
  }
#pragma unroll
  for (unsigned j = 0; j < PER_THREAD; ++j) atomicAdd(&places[digit(j)], 1U);
  __syncthreads();

  // The first kDigits threads look after one digit each.
  const bool has_digit = threadIdx.x < kDigits;
  const unsigned post = number * kDigits + threadIdx.x;
  unsigned count = 0;
  if (has_digit) {
    for (unsigned warp = 0; warp < kThreads / 32; ++warp) count += tile.places[warp][threadIdx.x];
    if (number > 0) pass.posts[post] = count + 1;
  }
  const unsigned start = sum_before(count, tile.warp_totals);
  if (has_digit) {
    for (unsigned warp = 0, place = start; warp < kThreads / 32; ++warp) {
      const unsigned of_warp = tile.places[warp][threadIdx.x];
      tile.places[warp][threadIdx.x] = place;
      place += of_warp;
    }
  }
  __syncthreads();

#pragma unroll
  for (unsigned j = 0; j < PER_THREAD; ++j) {
    const unsigned peers = peers_of(digit(j));
    const int leader = 31 - __clz(static_cast<int>(peers));
    const auto before = static_cast<unsigned>(__popc(peers & ((1U << lane) - 1)));
    const unsigned place = static_cast<int>(lane) == leader ? atomicAdd(&places[digit(j)], before + 1) : 0;
    tile.pairs[__shfl_sync(kAllLanes, place, leader) + before] = own[j];
  }

  unsigned begin = 0;
  if (number == 0)
    begin = sum_before(has_digit ? pass.tally->counts[pass.number][threadIdx.x] : 0, tile.warp_totals);
  if (has_digit) {
    if (number > 0) begin = look_back(pass.posts, number);
    pass.posts[post] = kPlaced | (begin + count);
    tile.shifts[threadIdx.x] = begin - start;
  }
  __syncthreads();

#pragma unroll
  for (unsigned j = 0; j < PER_THREAD; ++j) {
    const unsigned i = j * kThreads + threadIdx.x;
    const uint2 pair = tile.pairs[i];
    if (kWhole || i < left) to.put(tile.shifts[digit_of(pair.x, pass.flip, pass.number)] + i, pair);
  }
}

// Tiles go by ticket and not by blockIdx, because nothing promises that blocks start in order.
template <unsigned kThreads, class From, class To>
__global__ void __launch_bounds__(kThreads, BLOCKS) move_pairs(From from, To to, Pass pass) {
  extern __shared__ uint2 memory[];
  auto& tile = *reinterpret_cast<Tile<kThreads>*>(memory);
  if (threadIdx.x == 0) tile.number = atomicAdd(&pass.tally->tickets[pass.number], 1U);
  for (unsigned digit = threadIdx.x % 32; digit < kDigits; digit += 32) tile.places[threadIdx.x / 32][digit] = 0;
  __syncthreads();
  if (pass.n - tile.number * tile.size >= tile.size) {
    move_tile<kThreads, true>(tile, from, to, pass);
  } else {
    move_tile<kThreads, false>(tile, from, to, pass);
  }
}

template <class... Arguments>
void launch(void (*kernel)(Arguments...), unsigned blocks, unsigned threads, int bytes,
            std::type_identity_t<Arguments>... arguments) {
  cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes);
  kernel<<<blocks, threads, bytes>>>(arguments...);
}

class Sorter {
 public:
  Sorter() {
    int device = 0;
    cudaGetDevice(&device);
    cudaDeviceGetAttribute(&multiprocessors_, cudaDevAttrMultiProcessorCount, device);
    cudaDeviceGetAttribute(&shared_bytes_, cudaDevAttrMaxSharedMemoryPerBlockOptin, device);
  }

  void sort(Apart in, Apart out, unsigned n, bool descending) {
    static_assert(THREADS >= kDigits);
    const bool roomy = shared_bytes_ >= std::max<int>(sizeof(Tile<THREADS>), 32 * sizeof(Tally::counts));
    roomy ? sort_with<THREADS, 32>(in, out, n, descending ? ~0U : 0U)
          : sort_with<kDigits, 8>(in, out, n, descending ? ~0U : 0U);
  }

 private:
  template <unsigned kThreads, unsigned kCopies>
  void sort_with(Apart in, Apart out, unsigned n, unsigned flip) {
    const unsigned tiles = (n - 1) / Tile<kThreads>::size + 1;
    const std::size_t posts = std::size_t{kDigits} * tiles;
    const std::size_t cleared = sizeof(Tally) + kPasses * posts * sizeof(unsigned);
    auto* tally = static_cast<Tally*>(scratch_.at_least(cleared + n * sizeof(uint2)));
    if (tally == nullptr) throw std::runtime_error("the device has no memory for a copy of the pairs");
    auto* first_post = reinterpret_cast<unsigned*>(tally + 1);
    const Together between{reinterpret_cast<uint2*>(first_post + kPasses * posts)};
    cudaMemsetAsync(tally, 0, cleared);
    launch(count_digits<kCopies>, std::min<unsigned>(n / 16384 + 1, multiprocessors_), 1024,
           kCopies * sizeof(Tally::counts), in.keys, n, flip, tally);
    const auto pass = [&](unsigned number) { return Pass{tally, first_post + number * posts, n, flip, number}; };
    constexpr int bytes = sizeof(Tile<kThreads>);
    for (unsigned number = 0; number < kPasses; number += 2) {
      launch(move_pairs<kThreads, Apart, Together>, tiles, kThreads, bytes, number == 0 ? in : out, between,
             pass(number));
      launch(move_pairs<kThreads, Together, Apart>, tiles, kThreads, bytes, between, out, pass(number + 1));
    }
  }

  int multiprocessors_ = 0;
  int shared_bytes_ = 0;
  Scratch scratch_;
};

}  // namespace house

template <class K, class V>
  requires(std::is_same_v<K, float> && std::is_same_v<V, std::uint32_t>)
class SortPairAlgorithm {
 public:
  void sort(const K* keys_in, K* keys_out, const V* values_in, V* values_out, int n, bool descending) {
    // The first pass only reads its source.
    const house::Apart in{reinterpret_cast<unsigned*>(const_cast<K*>(keys_in)), const_cast<V*>(values_in)};
    sorter_.sort(in, {reinterpret_cast<unsigned*>(keys_out), values_out}, static_cast<unsigned>(n), descending);
  }

 private:
  house::Sorter sorter_;
};
