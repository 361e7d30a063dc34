// The part of a long row that one block works on, and that block's shared memory.
#pragma once

#include "block_sort.cuh"

namespace house::rows {

// How each row is cut.
struct Cut {
  unsigned segments;
  unsigned length;      // in keys; the last segment takes the rest too
  unsigned index_bits;  // of a tag; no more than it needs, so that ties spread over the bins
};

// Block (x, y) has segment y of row x: whole aligned vectors, and a few loose keys on either side of them.
template <class K>
struct Segment {
  Row<K> row;
  unsigned begin, end;  // columns
  unsigned body;        // the first vector's column
  unsigned vectors;
  unsigned index_bits;

  __device__ Segment(const Problem<K>& p, const Cut& cut)
      : row(p.row(blockIdx.x)),
        begin(blockIdx.y * cut.length),
        end(blockIdx.y + 1 == cut.segments ? p.columns : begin + cut.length),
        body(min(begin + keys_until_aligned(row.keys + begin), end)),
        vectors((end - body) / kPerVector<K>),
        index_bits(cut.index_bits) {}

  __device__ static unsigned keys_until_aligned(const BitsOf<K>* key) {
    return static_cast<unsigned>((0 - reinterpret_cast<std::uintptr_t>(key)) % 16 / sizeof(K));
  }

  __device__ const uint4* vector(unsigned number) const {
    return reinterpret_cast<const uint4*>(row.keys + body) + number;
  }
  __device__ unsigned column_of(unsigned vector) const { return body + vector * kPerVector<K>; }

  // The first threads have one loose key each. For the others, this is not before the end.
  __device__ unsigned loose_column() const {
    const unsigned column = begin + threadIdx.x;
    return column < body ? column : column + vectors * kPerVector<K>;
  }

  __device__ Tag tag_of(unsigned rank, unsigned column) const { return Tag{rank} << index_bits | column; }
  __device__ Tag tag_at(unsigned column) const { return tag_of(row.rank_at(column), column); }
  __device__ Tag last_tag() const { return tag_of(2 * kSign<K> - 1, end - 1); }
  __device__ unsigned rank_in(Tag tag) const { return static_cast<unsigned>(tag >> index_bits); }

  __device__ void write(unsigned place, Tag tag) const {
    row.write(place, rank_in(tag), static_cast<unsigned>(tag) & ((1U << index_bits) - 1));
  }
};

// The tags within a bound, which are in the block's list unless they are too many.
struct Survivors {
  unsigned count;
  Extremes ranks;
};

template <unsigned kBits>
struct Shared {
  BlockSort<kBits> list;
  Histogram<Tag, kBits> histogram;
  Tag last_written;

  __device__ static Shared& get() {
    extern __shared__ uint4 memory[];
    return *reinterpret_cast<Shared*>(memory);
  }

  // Needs a barrier on either side.
  __device__ void clear() {
    list.clear();
    histogram.bins[threadIdx.x] = 0;
  }

  // Once each thread has added its own to the list.
  __device__ Survivors survivors(Extremes own) {
    const Extremes ranks = list.combine(own);
    return {list.count, ranks};
  }

  // A bound with at least `wanted` values within it, and no more than `most` unless they tie. The range holds that
  // many, and in each round visit(range, count) calls count(value) for this thread's.
  template <class Visit>
  __device__ Tag find_bound(Range<Tag> range, unsigned wanted, unsigned most, Visit visit) {
#pragma unroll 1
    do {
      const unsigned shift = histogram.shift_for(range);
      visit(range, [&](Tag value) { histogram.count(value, range, shift); });
      __syncthreads();
      range = histogram.narrow(range, histogram.take(), wanted);
    } while (range.through() > most && range.low < range.high);
    return range.high;
  }
};

}  // namespace house::rows
