// The first k of a row by one block, in one read of the keys, as chunk_minima.cuh does it with a grid.
//
//   1. Read the keys once, and keep the least rank of each chunk in shared memory, and of four groups in each
//   thread.
//   2. The k-th smallest of the groups' minima is a bound with at least k keys under it.
//   3. Read again only the chunks whose minimum is within the bound, and keep the keys that are.
//   4. Sort those.
//
// Where rows are few, each is cut into segments with a block each, and the last to finish merges their results.
#pragma once

#include "block_sort.cuh"

namespace house::rows {

template <class K>
struct Problem {
  const BitsOf<K>* keys;
  BitsOf<K>* keys_out;
  std::int32_t* indices_out;
  unsigned rows, columns, k, flip;
  unsigned index_bits;   // of a tag; no more than it needs, so that ties spread over a histogram's bins
  unsigned segments;     // of a row
  unsigned segment;      // in keys; the last one takes the rest too
  unsigned chunk_shift;  // a chunk is 2^this vectors
  unsigned chunks;       // whose minima fit in shared memory; a longer segment is read twice
  Tag* results;          // k for each segment
  unsigned* arrivals;    // for each row; zero between calls
};

template <unsigned kBits>
struct Shared : BlockSort<kBits> {
  unsigned short wanted_chunks[BlockSort<kBits>::capacity];
  unsigned wanted_count, kept_count;
  bool is_last;
  Tag last_written;
};

// Indices count from the aligned address before the row's first key.
template <class K, unsigned kBits>
class Segment {
 public:
  static constexpr unsigned threads = 1U << kBits, capacity = BlockSort<kBits>::capacity,
                            per_vector = kPerVector<K>;

  __device__ Segment(const Problem<K>& problem, Shared<kBits>& shared, unsigned* chunk_ranks)
      : p_(problem), s_(shared), chunk_ranks_(chunk_ranks), row_(blockIdx.x / p_.segments) {
    const BitsOf<K>* start = p_.keys + std::size_t{row_} * p_.columns;
    const unsigned number = blockIdx.x - row_ * p_.segments;
    lead_ = static_cast<unsigned>(reinterpret_cast<std::uintptr_t>(start) % 16 / sizeof(K));
    keys_ = start - lead_;
    first_ = number * p_.segment;
    begin_ = max(first_, lead_);
    end_ = number + 1 == p_.segments ? lead_ + p_.columns : first_ + p_.segment;
    vectors_ = (end_ - first_ - 1) / per_vector + 1;
  }

  // More than half the capacity are selected in batches, each of the tags after the last one's.
  __device__ void select() {
    if (threadIdx.x == 0) s_.wanted_count = s_.kept_count = 0;
    s_.histogram.bins[threadIdx.x] = 0;
    unsigned batch = min(p_.k, capacity / 2);
    Range<Tag> range{0, find_bound(batch), 0, 0};
    unsigned written = 0;
    bool is_merging = false;
#pragma unroll 1
    for (unsigned count = keep_survivors(range);; count = is_merging ? p_.segments * p_.k : keep_survivors(range)) {
      if (count > capacity) {
        range.high = tighten(range, batch);
        continue;
      }
      const bool is_final = is_merging || p_.segments == 1;
      s_.place(count, batch, [&](unsigned place, Tag tag) {
        if (!is_final) {
          p_.results[std::size_t{blockIdx.x} * p_.k + place] = tag;
          return;
        }
        const unsigned index = static_cast<unsigned>(tag & ((Tag{1} << p_.index_bits) - 1));
        p_.keys_out[std::size_t{row_} * p_.k + written + place] = keys_[index];
        p_.indices_out[std::size_t{row_} * p_.k + written + place] = static_cast<std::int32_t>(index - lead_);
        if (place + 1 == batch) s_.last_written = tag;
      });
      if (is_final) {
        written += batch;
        if (written == p_.k) return;
      } else {
        is_merging = fetch_results_if_last();
        if (!is_merging) return;
      }
      batch = min(p_.k - written, capacity / 2);
      range = {s_.last_written + 1, last_tag(), 0, 0};
    }
  }

 private:
  __device__ Tag tag_of(unsigned rank, unsigned index) const { return Tag{rank} << p_.index_bits | index; }
  __device__ Tag last_tag() const { return tag_of(sizeof(K) == 2 ? 0xffffU : ~0U, end_); }
  __device__ unsigned index_of(unsigned vector) const { return first_ + vector * per_vector; }

  // Step 1. A vector that is cut by the row's ends is in no group, and its chunk is always read again.
  __device__ void read_minima(Tag (&minima)[kTagsPerThread]) {
    const unsigned first_whole = begin_ > first_ ? 1 : 0;
    const unsigned end_of_whole = (end_ - first_) / per_vector;
    const auto is_whole = [&](unsigned vector) { return vector >= first_whole && vector < end_of_whole; };
    unsigned ranks[kTagsPerThread] = {~0U, ~0U, ~0U, ~0U};
    unsigned places[kTagsPerThread] = {~0U, ~0U, ~0U, ~0U};
#pragma unroll 1
    for (unsigned base = threadIdx.x; base - threadIdx.x % 32 < vectors_; base += capacity) {
      uint4 loaded[kTagsPerThread] = {};
#pragma unroll
      for (unsigned j = 0; j < kTagsPerThread; ++j) {
        if (is_whole(base + j * threads))
          loaded[j] = __ldg(reinterpret_cast<const uint4*>(keys_ + first_) + base + j * threads);
      }
#pragma unroll
      for (unsigned j = 0; j < kTagsPerThread; ++j) {
        const unsigned vector = base + j * threads;
        unsigned rank = is_whole(vector) ? least_rank<K>(loaded[j], p_.flip) : vector < vectors_ ? 0 : ~0U;
        if (is_whole(vector) && (rank < ranks[j] || places[j] == ~0U)) ranks[j] = rank, places[j] = vector;
#pragma unroll 1
        for (int step = 1; step < 1 << p_.chunk_shift; step *= 2)
          rank = min(rank, __shfl_xor_sync(kAllLanes, rank, step));
        if (vector >> p_.chunk_shift < p_.chunks) chunk_ranks_[vector >> p_.chunk_shift] = rank;
      }
    }
    // With its vector's last index, a minimum is no smaller than the tag of the key that it came from.
#pragma unroll
    for (unsigned j = 0; j < kTagsPerThread; ++j)
      minima[j] = places[j] == ~0U ? kNoTag : tag_of(ranks[j], index_of(places[j]) + per_vector - 1);
  }

  // Steps 1 and 2. The bound need only be near the k-th minimum, which on random data takes one histogram.
  __device__ Tag find_bound(unsigned k) {
    Tag minima[kTagsPerThread];
    read_minima(minima);
    Range<Tag> range = s_.range_of(minima);
    if (vectors_ < k + 2) return last_tag();
#pragma unroll 1
    do {
      const unsigned shift = s_.histogram.shift_for(range);
#pragma unroll
      for (const Tag tag : minima) s_.histogram.count(tag, range, shift);
      __syncthreads();
      range = s_.histogram.narrow(range, s_.histogram.take(), k);
    } while (range.through() > k + k / 8 + 16);
    return range.high;
  }

  // Step 3. Calls visit(tag) for each key in the range. The chunks are listed first, so that their loads overlap.
  template <class Visit>
  __device__ void visit_within(const Range<Tag>& range, Visit visit) {
    const unsigned chunks = ((vectors_ - 1) >> p_.chunk_shift) + 1;
#pragma unroll 4
    for (unsigned chunk = threadIdx.x; chunk < (chunks <= p_.chunks ? chunks : 0); chunk += threads) {
      const unsigned index = index_of(chunk << p_.chunk_shift);
      if (tag_of(chunk_ranks_[chunk], index) > range.high) continue;
      s_.wanted_chunks[min(atomicAdd(&s_.wanted_count, 1), capacity - 1)] = static_cast<unsigned short>(chunk);
      prefetch(keys_ + max(index, begin_));
    }
    __syncthreads();
    const bool is_listed = chunks <= p_.chunks && s_.wanted_count <= capacity;
    const unsigned count = is_listed ? s_.wanted_count << p_.chunk_shift : vectors_;
#pragma unroll 1
    for (unsigned i = threadIdx.x; i < count; i += threads) {
      const unsigned first =
          index_of(is_listed ? (unsigned{s_.wanted_chunks[i >> p_.chunk_shift]} << p_.chunk_shift) +
                                   (i & ((1U << p_.chunk_shift) - 1))
                             : i);
      if (first >= end_) continue;
      uint4 vector = load_vector<K>(keys_, first, begin_, end_);
#pragma unroll 1
      for (unsigned index = first; index < min(first + per_vector, end_); ++index, vector = shifted<K>(vector)) {
        const Tag tag = tag_of(rank_of<K>(vector.x, p_.flip), index);
        if (tag <= range.high && tag >= range.low && index >= begin_) visit(tag);
      }
    }
    __syncthreads();
  }

  // The count goes on past the capacity, which shows an overflow.
  __device__ unsigned keep_survivors(const Range<Tag>& range) {
    visit_within(range, [&](Tag tag) { s_.tags[min(atomicAdd(&s_.kept_count, 1), capacity - 1)] = tag; });
    const unsigned count = s_.kept_count;
    __syncthreads();
    if (threadIdx.x == 0) s_.wanted_count = s_.kept_count = 0;
    return count;
  }

  // Radix selection over the keys in the range, until few enough are left.
  __device__ Tag tighten(Range<Tag> range, unsigned k) {
    __syncthreads();
#pragma unroll 1
    do {
      const unsigned shift = s_.histogram.shift_for(range);
      visit_within(range, [&](Tag tag) { s_.histogram.count(tag, range, shift); });
      if (threadIdx.x == 0) s_.wanted_count = 0;
      range = s_.histogram.narrow(range, s_.histogram.take(), k);
    } while (range.through() > capacity);
    return range.high;
  }

  __device__ bool fetch_results_if_last() {
    if (threadIdx.x == 0) {
      __threadfence();
      s_.is_last = atomicInc(p_.arrivals + row_, p_.segments - 1) == p_.segments - 1;
      __threadfence();
    }
    __syncthreads();
    if (!s_.is_last) return false;
    const unsigned count = p_.segments * p_.k;
    for (unsigned i = threadIdx.x; i < count; i += threads)
      s_.tags[i] = __ldcg(p_.results + std::size_t{row_} * count + i);
    __syncthreads();
    return true;
  }

  const Problem<K>& p_;
  Shared<kBits>& s_;
  unsigned* chunk_ranks_;
  const BitsOf<K>* keys_;
  unsigned row_, lead_, first_, begin_, end_, vectors_;
};

template <class K, unsigned kBits>
__global__ void __launch_bounds__(1U << kBits, 1024U >> kBits) long_rows_kernel(const Problem<K> p) {
  extern __shared__ unsigned chunk_ranks[];
  __shared__ Shared<kBits> shared;
  Segment<K, kBits>(p, shared, chunk_ranks).select();
}

}  // namespace house::rows
