// Stable radix sort in one count and a pass for each byte of the key, each of which reads and writes every pair
// once (Onesweep).
//
// A block sorts a tile by one byte in shared memory, so that its pairs leave in runs. It learns where each run goes
// from the tiles before it, which post their counts as soon as they have them. What costs time is short runs, whose
// ends share sectors of memory with other tiles'. So a tile is as large as a multiprocessor can hold, and between
// the passes keys of up to 32 bits lie beside their values, which doubles a run's bytes.
#ifndef THREADS
#define THREADS 512
#endif
#ifndef PER_THREAD
#define PER_THREAD 36  // with many more, a thread's pairs leave its registers
#endif
#ifndef WIDE_PER_THREAD
#define WIDE_PER_THREAD 26  // the same for keys of 64 bits
#endif
#ifndef LOOK
#define LOOK 4  // earlier tiles that are asked at once, since each answer takes a trip to L2
#endif

#include <algorithm>
#include <cstdint>
#include <stdexcept>
#include <type_traits>

#include "keys.cuh"
#include "scratch.cuh"

namespace house {

constexpr unsigned kDigits = 256;

// A tile's post for a digit is zero until it has counted, then its count plus one, and at last this bit with the
// place where its run ends.
constexpr unsigned kPlaced = 0x80000000U;

template <class K>
struct Tally {
  unsigned counts[sizeof(K)][kDigits];  // for each pass
  unsigned tickets[kDigits];
};

template <class K>
__device__ inline unsigned digit_of(RankOf<K> key, unsigned flip, unsigned pass) {
  const RankOf<K> rank = rank_of<K>(key, flip);
  if constexpr (sizeof(K) == 8)
    return __byte_perm(static_cast<unsigned>(rank), static_cast<unsigned>(rank >> 32U), pass) & 0xffU;
  return __byte_perm(static_cast<unsigned>(rank), 0, 0x4440 + pass);
}

// With 32 copies of each count, every lane has a bank to itself.
template <class K, unsigned kCopies>
__global__ void __launch_bounds__(1024)
    count_digits(const BitsOf<K>* keys, unsigned n, unsigned flip, Tally<K>* tally) {
  extern __shared__ unsigned copies[];
  constexpr unsigned counts = sizeof(K) * kDigits;
  for (unsigned i = threadIdx.x; i < counts * kCopies; i += 1024) copies[i] = 0;
  __syncthreads();
  const auto count = [&](RankOf<K> key) {
#pragma unroll
    for (unsigned pass = 0; pass < sizeof(K); ++pass)
      atomicAdd(&copies[(pass * kDigits + digit_of<K>(key, flip, pass)) * kCopies + threadIdx.x % kCopies], 1U);
  };
  const unsigned vectors = n / kPerVector<K>;
  if (blockIdx.x == 0 && threadIdx.x < n % kPerVector<K>) count(keys[n - 1 - threadIdx.x]);
  for (unsigned first = blockIdx.x * 4096 + threadIdx.x; first < vectors; first += gridDim.x * 4096) {
    uint4 loaded[4] = {};
#pragma unroll
    for (unsigned j = 0; j < 4; ++j) {
      if (first + j * 1024 < vectors) loaded[j] = reinterpret_cast<const uint4*>(keys)[first + j * 1024];
    }
#pragma unroll
    for (unsigned j = 0; j < 4; ++j) {
      if (first + j * 1024 >= vectors) continue;
#pragma unroll
      for (unsigned i = 0; i < kPerVector<K>; ++i, loaded[j] = shifted<K>(loaded[j]))
        count(first_key<K>(loaded[j]));
    }
  }
  __syncthreads();
  for (unsigned i = threadIdx.x; i < counts; i += 1024) {
    unsigned total = 0;
    for (unsigned copy = 0; copy < kCopies; ++copy) total += copies[i * kCopies + (copy + i) % kCopies];
    if (total > 0) atomicAdd(&tally->counts[i / kDigits][i % kDigits], total);
  }
}

// The key is in x, or if it is wide in x and z, and the value in y.
template <class K>
using Pair = std::conditional_t<sizeof(K) == 8, uint3, uint2>;

__device__ inline uint2 pair_of(unsigned key, unsigned value) { return {key, value}; }
__device__ inline uint3 pair_of(unsigned long long key, unsigned value) {
  return {static_cast<unsigned>(key), value, static_cast<unsigned>(key >> 32U)};
}
__device__ inline unsigned key_in(uint2 pair) { return pair.x; }
__device__ inline unsigned long long key_in(uint3 pair) {
  return static_cast<unsigned long long>(pair.z) << 32U | pair.x;
}

template <class K>
struct Apart {
  BitsOf<K>* keys;
  unsigned* values;

  __device__ Apart starting_at(unsigned first) const { return {keys + first, values + first}; }
  __device__ Pair<K> get(unsigned i) const { return pair_of(RankOf<K>{keys[i]}, values[i]); }
  __device__ void put(unsigned i, Pair<K> pair) const {
    keys[i] = static_cast<BitsOf<K>>(key_in(pair)), values[i] = pair.y;
  }
};

// In two pieces, so that the output's keys can serve as one. No tile lies across the cut.
struct Together {
  uint2 *before_cut, *after_cut;
  unsigned cut;

  __device__ uint2* at(unsigned i) const { return i < cut ? before_cut + i : after_cut + (i - cut); }
  __device__ Together starting_at(unsigned first) const { return {at(first), nullptr, 0}; }
  __device__ uint2 get(unsigned i) const { return before_cut[i]; }  // within a tile, after starting_at()
  __device__ void put(unsigned i, uint2 pair) const { *at(i) = pair; }
};

// A block's shared memory.
template <class K, unsigned kThreads, unsigned kEach>
struct Tile {
  static_assert(kThreads >= kDigits);
  static constexpr unsigned threads = kThreads, each = kEach, warps = threads / 32, size = threads * each;

  Pair<K> pairs[size];
  unsigned places[warps][kDigits];  // each warp's counts, and then where its next pair of a digit goes
  unsigned shifts[kDigits];         // from a place in the tile to one in the output
  unsigned warp_totals[warps];
  unsigned number;
};

template <class K>
using LargeTile = Tile<K, THREADS, sizeof(K) == 8 ? WIDE_PER_THREAD : PER_THREAD>;
template <class K>
using SmallTile = Tile<K, 256, 16>;  // for a small input, or a card with little shared memory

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

// The lanes that hold the same digit. __match_any_sync takes a turn for each different one; this takes eight. In
// this form ptxas sets seven predicates at once, and needs a third of the instructions that it makes of C++.
__device__ inline unsigned peers_of(unsigned digit) {
  const auto alike = [&](unsigned bit) {
    unsigned lanes = 0;
    asm volatile(
        "{ .reg .pred set; and.b32 %0, %1, %2; setp.ne.u32 set, %0, 0; vote.sync.ballot.b32 %0, set, ~0; "
        "@!set not.b32 %0, %0; }"
        : "=r"(lanes)
        : "r"(digit), "r"(1U << bit));
    return lanes;
  };
  unsigned peers = kAllLanes;
#pragma unroll
  for (unsigned bit = 0; bit < 8; bit += 2)
    asm("lop3.b32 %0, %0, %1, %2, 0x80;" : "+r"(peers) : "r"(alike(bit)), "r"(alike(bit + 1)));  // and of three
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

template <class K>
struct Pass {
  Tally<K>* tally;
  volatile unsigned* posts;
  unsigned n, flip, number;

  __device__ unsigned digit(Pair<K> pair) const { return digit_of<K>(key_in(pair), flip, number); }

  // A key with the last digit, so that the places beyond the input stay behind every pair: an integer's greatest or
  // least, and otherwise NaN, 2 or -Inf.
  __device__ Pair<K> filler() const {
    constexpr RankOf<K> sign = RankOf<K>{1} << (8 * sizeof(K) - 1);
    constexpr unsigned mantissa_bits = sizeof(K) == 8              ? 52
                                       : sizeof(K) == 4            ? 23
                                       : std::is_same_v<K, __half> ? 10
                                                                   : 7;
    constexpr RankOf<K> lowest =
        std::is_integral_v<K> ? sign : (sign | (sign - 1)) >> mantissa_bits << mantissa_bits;
    return pair_of(flip == 0 ? sign - 1 : number + 1 == sizeof(K) || std::is_integral_v<K> ? lowest : sign / 2, 0);
  }
};

// Each warp takes a stretch of the tile, 32 pairs at a time.
template <class Tile, class K, class From>
__device__ void load(Pair<K> (&own)[Tile::each], From from, unsigned left, Pass<K> pass) {
  const unsigned first = threadIdx.x / 32 * 32 * Tile::each + threadIdx.x % 32;
  if (left >= Tile::size) {
#pragma unroll
    for (unsigned j = 0; j < Tile::each; ++j) own[j] = from.get(first + 32 * j);
  } else {
#pragma unroll
    for (unsigned j = 0; j < Tile::each; ++j)
      own[j] = first + 32 * j < left ? from.get(first + 32 * j) : pass.filler();
  }
}

// Pairs of one digit go in the order of their lanes, which makes the sort stable. The last of them moves the
// digit's place on.
__device__ inline unsigned take_place(unsigned* places, unsigned digit) {
  const unsigned lane = threadIdx.x % 32;
  const unsigned peers = peers_of(digit);
  const unsigned place = places[digit] + static_cast<unsigned>(__popc(peers & ((1U << lane) - 1)));
  __syncwarp();
  if ((peers & ~1U << lane) == 0) places[digit] = place + 1;
  __syncwarp();
  return place;
}

// Tiles go by ticket and not by blockIdx, because nothing promises that blocks start in order.
template <class K, class Tile, class From, class To>
__global__ void __launch_bounds__(Tile::threads) move_pairs(From from, To to, Pass<K> pass) {
  extern __shared__ uint2 memory[];
  auto& tile = *reinterpret_cast<Tile*>(memory);
  unsigned* places = tile.places[threadIdx.x / 32];
  if (threadIdx.x == 0) tile.number = atomicAdd(&pass.tally->tickets[pass.number], 1U);
  for (unsigned digit = threadIdx.x % 32; digit < kDigits; digit += 32) places[digit] = 0;
  __syncthreads();
  const unsigned number = tile.number;
  const unsigned left = pass.n - number * Tile::size;
  Pair<K> own[Tile::each];
  load<Tile>(own, from.starting_at(number * Tile::size), left, pass);
#pragma unroll
  for (unsigned j = 0; j < Tile::each; ++j) atomicAdd(&places[pass.digit(own[j])], 1U);
  __syncthreads();

  // The first kDigits threads look after one digit each.
  const bool has_digit = threadIdx.x < kDigits;
  const unsigned post = number * kDigits + threadIdx.x;
  unsigned count = 0;
  if (has_digit) {
    for (unsigned warp = 0; warp < Tile::warps; ++warp) count += tile.places[warp][threadIdx.x];
    if (number > 0) pass.posts[post] = count + 1;
  }
  const unsigned start = sum_before(count, tile.warp_totals);
  if (has_digit) {
    for (unsigned warp = 0, place = start; warp < Tile::warps; ++warp) {
      const unsigned of_warp = tile.places[warp][threadIdx.x];
      tile.places[warp][threadIdx.x] = place;
      place += of_warp;
    }
  }
  __syncthreads();

#pragma unroll
  for (unsigned j = 0; j < Tile::each; ++j) {
    asm volatile("" : "+r"(own[j].x));  // or the compiler keeps every digit since the count, and spills
    tile.pairs[take_place(places, pass.digit(own[j]))] = own[j];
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

  const auto store = [&](unsigned i) {
    const Pair<K> pair = tile.pairs[i];
    to.put(tile.shifts[pass.digit(pair)] + i, pair);
  };
  if (left >= Tile::size) {
#pragma unroll
    for (unsigned j = 0; j < Tile::each; ++j) store(j * Tile::threads + threadIdx.x);
  } else {
    for (unsigned i = threadIdx.x; i < left; i += Tile::threads) store(i);
  }
}

template <class... Arguments>
void launch(void (*kernel)(Arguments...), unsigned blocks, unsigned threads, int bytes,
            std::type_identity_t<Arguments>... arguments) {
  cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes);
  kernel<<<blocks, threads, bytes>>>(arguments...);
}

template <class K>
class Sorter {
 public:
  Sorter() {
    int device = 0;
    cudaGetDevice(&device);
    cudaDeviceGetAttribute(&multiprocessors_, cudaDevAttrMultiProcessorCount, device);
    cudaDeviceGetAttribute(&shared_bytes_, cudaDevAttrMaxSharedMemoryPerBlockOptin, device);
  }

  void sort(Apart<K> in, Apart<K> out, unsigned n, bool descending) {
    const unsigned flip = descending ? ~0U : 0U;
    constexpr unsigned copies = sizeof(K) == 8 ? 16 : 32;
    const bool roomy = shared_bytes_ >= std::max<int>(sizeof(LargeTile<K>), copies * sizeof(Tally<K>::counts));
    if (roomy && n >= multiprocessors_ * LargeTile<K>::size) {
      sort_with<LargeTile<K>, copies>(in, out, n, flip);
    } else {
      sort_with<SmallTile<K>, copies / 4>(in, out, n, flip);
    }
  }

 private:
  template <class Tile, unsigned kCopies>
  void sort_with(Apart<K> in, Apart<K> out, unsigned n, unsigned flip) {
    constexpr unsigned passes = sizeof(K);
    const unsigned tiles = (n - 1) / Tile::size + 1;
    const unsigned cut = n / 2 / Tile::size * Tile::size;
    const std::size_t posts = std::size_t{kDigits} * tiles;
    const std::size_t cleared = sizeof(Tally<K>) + passes * posts * sizeof(unsigned);
    const std::size_t room = std::size_t{tiles} * Tile::size;
    auto* tally = static_cast<Tally<K>*>(
        scratch_.at_least(cleared + (passes == 4 ? 2 * room - cut : room) * sizeof(Pair<K>)));
    if (tally == nullptr) throw std::runtime_error("the device has no memory for a copy of the pairs");
    auto* first_post = reinterpret_cast<unsigned*>(tally + 1);
    unsigned* spare = first_post + passes * posts;
    const auto pass = [&]<class From, class To>(unsigned number, From from, To to) {
      launch(move_pairs<K, Tile, From, To>, tiles, Tile::threads, sizeof(Tile), from, to,
             Pass<K>{tally, first_post + number * posts, n, flip, number});
    };

    cudaMemsetAsync(tally, 0, cleared);
    launch(count_digits<K, kCopies>, std::min<unsigned>(n / 16384 + 1, multiprocessors_), 1024,
           kCopies * sizeof(Tally<K>::counts), in.keys, n, flip, tally);
    if constexpr (passes == 4) {
      const Together first{nullptr, reinterpret_cast<uint2*>(spare), 0};
      const Together second{reinterpret_cast<uint2*>(out.keys), first.after_cut + room, cut};
      pass(0, in, first);
      pass(1, first, second);
      pass(2, second, first);
      pass(3, first, out);
    } else if constexpr (passes == 2) {
      const Together first{nullptr, reinterpret_cast<uint2*>(spare), 0};
      pass(0, in, first);
      pass(1, first, out);
    } else {
      const Apart<K> between{reinterpret_cast<BitsOf<K>*>(spare + room), spare};
      for (unsigned number = 0; number < passes; number += 2) {
        pass(number, number == 0 ? in : out, between);
        pass(number + 1, between, out);
      }
    }
  }

  int multiprocessors_ = 0;
  int shared_bytes_ = 0;
  Scratch scratch_;
};

}  // namespace house

template <class K, class V>
  requires std::is_same_v<V, std::uint32_t>
class SortPairAlgorithm {
 public:
  void sort(const K* keys_in, K* keys_out, const V* values_in, V* values_out, int n, bool descending) {
    // The first pass only reads its source.
    const house::Apart<K> in{reinterpret_cast<house::BitsOf<K>*>(const_cast<K*>(keys_in)),
                             const_cast<V*>(values_in)};
    sorter_.sort(in, {reinterpret_cast<house::BitsOf<K>*>(keys_out), values_out}, static_cast<unsigned>(n),
                 descending);
  }

 private:
  house::Sorter<K> sorter_;
};
