// Keeps a segment's likely winners in one read of its keys, with a bound that is guessed from the first few.
//
// Each warp reads its own piece of the segment, one tile after another, so the warps' first tiles are a sample of
// the whole. The guess is the rank that a quota of the sample's groups reach. It may be wrong: the caller knows
// that it was right if at least k keys survive and all of them fit in the list.
#pragma once

#include <algorithm>
#include <cmath>

#include "segment.cuh"
#include "sieve.cuh"

namespace house::rows {

struct Guess {
  unsigned piece;  // vectors for each warp
  unsigned tiles;  // of each piece, in the sample
  unsigned quota;  // of groups; zero if no guess is likely to be right
  unsigned most;   // groups within the guess; a closer one is not worth another histogram
};

// For segments of about `length` keys, read by warps in tiles of kLoads vectors for each lane. Takes the smallest
// sample with which, on random data, too few survivors and too many are both four standard deviations away.
template <class K, unsigned kBits, unsigned kLoads>
Guess plan_guess(unsigned length, unsigned k) {
  constexpr unsigned warps = (1U << kBits) / 32, capacity = BlockSort<kBits>::capacity;
  constexpr unsigned line = 8;  // vectors
  const unsigned vectors = std::max(length / kPerVector<K>, 1U);
  const unsigned piece = ((vectors - 1) / (warps * line) + 1) * line;
  const unsigned vectors_per_lane = (piece - 1) / 32 + 1;
  const unsigned busy_warps = (vectors - 1) / piece + 1;
  const double groups = 2.0 * busy_warps * std::min(piece, 32U);
  const auto with_margin = [&](double count) { return count + 4 * std::sqrt(count * (1 - count / groups)) + 4; };
  for (unsigned tiles = 1; k <= capacity / 2 && (tiles - 1) * kLoads < vectors_per_lane; tiles *= 2) {
    const double group = std::min(tiles * kLoads, vectors_per_lane) * kPerVector<K> / 2.0;
    const double with_a_winner = groups * (1 - std::pow(1 - static_cast<double>(k) / length, group));
    const unsigned quota = std::min(k, static_cast<unsigned>(with_margin(with_a_winner)));
    const unsigned most = quota + quota / 32 + 12;
    if (quota >= groups) break;
    const double share = std::min(with_margin(std::min<double>(most, groups)) / groups, 1.0);
    if (length * (1 - std::pow(1 - share, 1 / group)) <= capacity) return {piece, tiles, quota, most};
  }
  return {};
}

template <class K, unsigned kBits, unsigned kLoads>
class GuessingReader {
 public:
  __device__ GuessingReader(const Segment<K>& segment, const Guess& guess)
      : segment_(segment),
        guess_(guess),
        first_(threadIdx.x / 32 * guess.piece + threadIdx.x % 32),
        end_(min((threadIdx.x / 32 + 1) * guess.piece, segment.vectors)) {}

  // The next tile is always on its way while the last one is looked at, and while the guess is made.
  __device__ Survivors keep_survivors() {
    s_.clear();
    Tile next;
#pragma unroll
    for (uint4& vector : next) vector = padding<K>(segment_.row.flip);
    const uint2 minima = sample(next);
    unsigned bound = 0;
#pragma unroll 1
    for (unsigned offset = 0; offset < guess_.piece; offset += tile_vectors) {
      Tile tile;
#pragma unroll
      for (unsigned j = 0; j < kLoads; ++j) tile[j] = next[j];
      load(next, offset + tile_vectors);
      if (offset == 0) {
        prefetch_third_tile();
        const unsigned rank = guess_rank(minima);
        if (!compares_as_its_key(rank)) return {};
        bound = key_of<K>(rank, segment_.row.flip);
        keep_loose_key(rank);
      }
      if (!keep_within(tile, offset, bound)) break;
    }
    return s_.survivors(kept_);
  }

 private:
  static constexpr unsigned tile_vectors = 32 * kLoads, capacity = BlockSort<kBits>::capacity;
  using Tile = uint4[kLoads];

  // Vectors beyond the piece stay as they were.
  __device__ void load(Tile& tile, unsigned offset) const {
    const uint4* vectors = segment_.vector(first_ + offset);
#pragma unroll
    for (unsigned j = 0; j < kLoads; ++j) {
      if (first_ + offset + 32 * j < end_) tile[j] = __ldg(vectors + 32 * j);
    }
  }

  // Keeps the memory busy until the guess is made. Each request brings two vectors.
  __device__ void prefetch_third_tile() const {
#pragma unroll
    for (unsigned j = 0; j < kLoads / 2; ++j) {
      const unsigned vector = first_ + threadIdx.x % 32 + 2 * tile_vectors + 64 * j;
      if (vector < end_) prefetch(segment_.vector(vector));
    }
  }

  // Returns the minima of this thread's groups. The sample is read backwards, which leaves the first tile at hand.
  __device__ uint2 sample(Tile& tile) const {
    uint2 minima{~0U, ~0U};
    unsigned offset = guess_.tiles * tile_vectors;
#pragma unroll 1
    do {
      offset -= tile_vectors;
      load(tile, offset);
      const uint2 more = group_minima<K>(tile, segment_.row.flip);
      minima = {min(minima.x, more.x), min(minima.y, more.y)};
    } while (offset > 0);
    return minima;
  }

  // Not so for the ranks of -0 and NaN.
  __device__ bool compares_as_its_key(unsigned rank) const {
    const unsigned key = key_of<K>(rank, segment_.row.flip);
    return rank_of<K>(key, segment_.row.flip) == rank && key != kSign<K> - 1;
  }

  __device__ unsigned guess_rank(uint2 minima) const {
    const unsigned lesser = min(minima.x, minima.y);
    const bool needs_both = guess_.quota > 1U << kBits;  // else the range can be narrower, and its bins finer
    const Extremes all = s_.list.combine({lesser, needs_both ? max(minima.x, minima.y) : lesser});
    const auto visit = [&](const Range<Tag>&, auto count) {
      count(minima.x);
      count(minima.y);
    };
    return static_cast<unsigned>(s_.find_bound({all.least, all.greatest, 0, 0}, guess_.quota, guess_.most, visit));
  }

  __device__ void keep(unsigned slot, unsigned rank, unsigned column) {
    kept_.add(rank);
    s_.list.tags[slot] = segment_.tag_of(rank, column);
  }

  __device__ void keep_loose_key(unsigned bound) {
    const unsigned column = segment_.loose_column();
    if (column >= segment_.end) return;
    const unsigned rank = segment_.row.rank_at(column);
    if (rank > bound) return;
    if (const unsigned slot = atomicAdd(&s_.list.count, 1); slot < capacity) keep(slot, rank, column);
  }

  // False if the list has overflowed, and reading on is of no use.
  __device__ bool keep_within(const Tile& tile, unsigned offset, unsigned bound) {
    const unsigned first = first_ + offset;
    unsigned mask = mask_within<K, kLoads>(tile, bound, segment_.row.flip);
    if (first + 32 * (kLoads - 1) >= end_) {
#pragma unroll
      for (unsigned j = 0; j < kLoads; ++j) {
        if (first + 32 * j >= end_) mask &= ~bits_of_vector<K>(j);
      }
    }
    if (mask == 0) return true;
    const auto own = static_cast<unsigned>(__popc(mask));
    unsigned slot = atomicAdd(&s_.list.count, own);
    if (slot + own > capacity) return false;
#pragma unroll 1
    do {
      const unsigned bit = take_bit(mask);
      const unsigned rank = rank_of<K>(key_of_bit<K>(tile, bit), segment_.row.flip);
      keep(slot++, rank, segment_.column_of(first) + offset_of_bit<K>(bit, 32));
    } while (mask != 0);
    return true;
  }

  Shared<kBits>& s_ = Shared<kBits>::get();
  const Segment<K>& segment_;
  const Guess& guess_;
  const unsigned first_, end_;  // this thread's first vector, and the end of its warp's piece
  Extremes kept_;
};

}  // namespace house::rows
