// Exact, stable top-k of each row of a matrix, in one launch.
#pragma once

#include <algorithm>

#include "../scratch.cuh"
#include "long_rows.cuh"

namespace house {
namespace rows {

constexpr unsigned kKeysPerLane = 8;

// A warp holds a row in registers, and takes its least key k times. Lane j keeps the j-th.
template <class K>
__global__ void __launch_bounds__(256) short_rows_kernel(const Problem<K> p) {
  const unsigned lane = threadIdx.x % 32;
  const std::size_t row = std::size_t{blockIdx.x} * 8 + threadIdx.x / 32;
  if (row >= p.rows) return;
  const BitsOf<K>* keys = p.keys + row * p.columns;
  // A key that is taken has all ones. Of 16 bits there is room for the column too.
  unsigned ranks[kKeysPerLane];
#pragma unroll
  for (unsigned j = 0; j < kKeysPerLane; ++j) ranks[j] = keys[min(32 * j + lane, p.columns - 1)];
#pragma unroll
  for (unsigned j = 0; j < kKeysPerLane; ++j) {
    const unsigned rank = rank_of<K>(ranks[j], p.flip);
    ranks[j] = 32 * j + lane >= p.columns ? ~0U : sizeof(K) == 2 ? rank << 8U | (32 * j + lane) : min(rank, ~1U);
  }
  unsigned own = 0;
#pragma unroll 1
  for (unsigned place = 0; place < p.k; ++place) {
    unsigned least = ~0U;
#pragma unroll
    for (const unsigned rank : ranks) least = min(least, rank);
    least = warp_min(least);
    unsigned column = sizeof(K) == 2 ? least % 256 : 256;
    if constexpr (sizeof(K) != 2) {
#pragma unroll
      for (unsigned j = kKeysPerLane; j-- > 0;) column = ranks[j] == least ? 32 * j : column;
      column = warp_min(column + lane);
    }
#pragma unroll
    for (unsigned j = 0; j < kKeysPerLane; ++j) ranks[j] = column - lane == 32 * j ? ~0U : ranks[j];
    if (lane == place) own = column;
  }
  if (lane >= p.k) return;
  p.keys_out[row * p.k + lane] = keys[own];
  p.indices_out[row * p.k + lane] = static_cast<std::int32_t>(own);
}

}  // namespace rows

// K is float, __half or __nv_bfloat16. An object keeps its scratch memory, and so serves one stream at a time. It
// throws std::runtime_error if CUDA refuses.
template <class K>
class TopkRows {
 public:
  TopkRows() {
    if (arrivals_ == nullptr || results_ == nullptr) check(cudaErrorMemoryAllocation);
    check(cudaMemset(arrivals_, 0, multiprocessors_ * sizeof *arrivals_));
    check(cudaStreamSynchronize(nullptr));
    check(cudaFuncSetAttribute(rows::long_rows_kernel<K, kLargeBlock>, cudaFuncAttributeMaxDynamicSharedMemorySize,
                               static_cast<int>(most_chunks_ * sizeof(unsigned))));
  }

  // The first k of a stable sort of each row, with their columns, where 1 <= k <= columns. It is made for k up to
  // 2048: each further 2048 take a few more reads of the row.
  void operator()(const K* keys, K* keys_out, std::int32_t* indices_out, int rows, int columns, int k,
                  bool descending, cudaStream_t stream = nullptr) {
    if (rows < 1 || k < 1 || k > columns) check(cudaErrorInvalidValue);
    rows::Problem<K> p{reinterpret_cast<const BitsOf<K>*>(keys),
                       reinterpret_cast<BitsOf<K>*>(keys_out),
                       indices_out,
                       static_cast<unsigned>(rows),
                       static_cast<unsigned>(columns),
                       static_cast<unsigned>(k),
                       descending ? ~0U : 0};
    p.results = results_;
    p.arrivals = arrivals_;
    while ((p.columns + kPerVector<K>) >> p.index_bits > 0 && ++p.index_bits < 32) {
    }
    const unsigned vectors = p.columns / kPerVector<K>;
    if (p.columns <= 32 * rows::kKeysPerLane && p.k <= 32) {
      rows::short_rows_kernel<<<(p.rows + 7) / 8, 256, 0, stream>>>(p);
    } else if (vectors <= 4096 && p.k <= 2U << kSmallBlock && (vectors <= 1024 || p.rows > multiprocessors_)) {
      launch<kSmallBlock>(p, 1, stream);
    } else {
      // A segment has at least k keys, and a row's results fit in one block.
      const unsigned most =
          p.k > kCapacity / 4 ? 1
                              : std::min({multiprocessors_ / p.rows, vectors / kShortestSegment, kCapacity / p.k});
      launch<kLargeBlock>(p, std::max(most, 1U), stream);
    }
    check(cudaGetLastError());
  }

 private:
  static constexpr unsigned kSmallBlock = 7, kLargeBlock = 10;  // 2^this threads
  static constexpr unsigned kCapacity = rows::BlockSort<kLargeBlock>::capacity;
  static constexpr unsigned kShortestSegment = 4096;  // vectors: one load of each of a block's groups
  static constexpr unsigned kMostChunks =
      20608;  // with many more, too little shared memory is left as the loads' cache

  template <unsigned kBits>
  void launch(rows::Problem<K> p, unsigned segments, cudaStream_t stream) const {
    p.segments = segments;
    p.segment = p.columns / kPerVector<K> / segments * kPerVector<K>;
    const unsigned longest = (p.columns - (segments - 1) * p.segment) / kPerVector<K> + 2;
    while (p.chunk_shift < 5 && longest >> p.chunk_shift >= most_chunks_) ++p.chunk_shift;
    p.chunks = std::min((longest >> p.chunk_shift) + 1, most_chunks_);
    rows::long_rows_kernel<K, kBits><<<p.rows * segments, 1U << kBits, p.chunks * sizeof(unsigned), stream>>>(p);
  }

  unsigned multiprocessors_ = static_cast<unsigned>(device_attribute(cudaDevAttrMultiProcessorCount));
  unsigned most_chunks_ = static_cast<unsigned>(std::min<std::size_t>(
      kMostChunks, (static_cast<std::size_t>(device_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin)) -
                    sizeof(rows::Shared<kLargeBlock>)) /
                           4 -
                       16));
  Scratch counters_, lists_;
  unsigned* arrivals_ = static_cast<unsigned*>(counters_.at_least(multiprocessors_ * sizeof(unsigned)));
  rows::Tag* results_ =
      static_cast<rows::Tag*>(lists_.at_least(multiprocessors_ * kCapacity / 4 * sizeof(rows::Tag)));
};

}  // namespace house
