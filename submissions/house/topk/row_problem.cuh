// What the kernels for rows share: the problem, a row of it, and how places are counted.
#pragma once

#include "histogram.cuh"

namespace house::rows {

template <class K>
constexpr unsigned kSign = 1U << (8 * sizeof(K) - 1);

// The inverse of rank_of, but for the sign of a zero and the bits of a NaN.
template <class K>
__device__ __forceinline__ unsigned key_of(unsigned rank, unsigned flip) {
  const unsigned ascending = rank ^ flip;
  return static_cast<BitsOf<K>>((ascending & kSign<K>) != 0 ? ascending ^ kSign<K> : ~ascending);
}

// From `count += a < b`, nvcc makes one instruction more.
__device__ __forceinline__ void count_if_less(unsigned& count, unsigned a, unsigned b) {
  asm("{.reg .pred p; setp.lt.u32 p, %1, %2; @p add.u32 %0, %0, 1;}" : "+r"(count) : "r"(a), "r"(b));
}
__device__ __forceinline__ void count_if_less(unsigned& count, NarrowTag a, NarrowTag b) {
  asm("{.reg .pred p; setp.lt.u64 p, %1, %2; @p add.u32 %0, %0, 1;}" : "+r"(count) : "l"(a), "l"(b));
}

template <class K>
struct Row {
  const BitsOf<K>* keys;
  BitsOf<K>* keys_out;
  std::int32_t* indices_out;
  unsigned flip;

  __device__ unsigned rank_at(unsigned column) const { return rank_of<K>(__ldg(keys + column), flip); }

  // Only a zero or a NaN, whose rank does not tell its bits, is read again.
  __device__ void write(unsigned place, unsigned rank, unsigned column) const {
    const unsigned key = key_of<K>(rank, flip);
    const bool is_zero_or_nan = (key + 1) % kSign<K> <= 1;
    keys_out[place] = is_zero_or_nan ? keys[column] : static_cast<BitsOf<K>>(key);
    indices_out[place] = static_cast<std::int32_t>(column);
  }
};

template <class K>
struct Problem {
  const BitsOf<K>* keys;
  BitsOf<K>* keys_out;
  std::int32_t* indices_out;
  unsigned rows, columns, k, flip;

  __device__ Row<K> row(std::size_t number) const {
    return {keys + number * columns, keys_out + number * k, indices_out + number * k, flip};
  }
  __host__ __device__ bool has_aligned_rows() const {
    return columns % kPerVector<K> == 0 && reinterpret_cast<std::uintptr_t>(keys) % 16 == 0;
  }
};

}  // namespace house::rows
