// Exact, stable top-k of each row of a matrix, in one launch.
#pragma once

#include <algorithm>

#include "../scratch.cuh"
#include "long_rows.cuh"
#include "short_rows.cuh"

namespace house {

// K is float, __half or __nv_bfloat16. An object keeps its scratch memory, and so serves one stream at a time. It
// throws std::runtime_error if CUDA refuses.
template <class K>
class TopkRows {
 public:
  TopkRows() {
    if (posts_ == nullptr) check(cudaErrorMemoryAllocation);
    check(cudaMemset(posts_, 0xff, post_bytes()));
    check(cudaStreamSynchronize(nullptr));
    allow_shared_memory<ManyRows>();
    allow_shared_memory<FewRows>();
    allow_shared_memory<Segments>();
  }

  // The first k of a stable sort of each row, with their columns, where 1 <= k <= columns. It is made for k up to
  // 2048: each further 2048 take another read of the row.
  void operator()(const K* keys, K* keys_out, std::int32_t* indices_out, int rows, int columns, int k,
                  bool descending, cudaStream_t stream = nullptr) {
    if (rows < 1 || k < 1 || k > columns) check(cudaErrorInvalidValue);
    const Problem p{reinterpret_cast<const BitsOf<K>*>(keys),
                    reinterpret_cast<BitsOf<K>*>(keys_out),
                    indices_out,
                    static_cast<unsigned>(rows),
                    static_cast<unsigned>(columns),
                    static_cast<unsigned>(k),
                    descending ? ~0U : 0};
    const bool is_short = launch_if_short<8, 32>(p, stream) || launch_if_short<16, 32>(p, stream) ||
                          launch_if_short<32, 32>(p, stream) || launch_if_short<32, 128>(p, stream);
    if (!is_short) launch_long(p, stream);
    check(cudaGetLastError());
  }

 private:
  using Problem = rows::Problem<K>;

  // 2^kBits threads, each with kLoads vectors on their way.
  template <unsigned kBits, unsigned kLoads, bool kSegmented = false>
  struct Block {
    static constexpr unsigned threads = 1U << kBits, capacity = rows::BlockSort<kBits>::capacity;
    static constexpr int shared_bytes = sizeof(rows::Shared<kBits>);
    static auto kernel() { return rows::long_rows_kernel<K, kBits, kLoads, kSegmented>; }
    static rows::Guess guess(unsigned length, unsigned k) { return rows::plan_guess<K, kBits, kLoads>(length, k); }
  };
  using SmallRows = Block<7, 4>;
  using ManyRows = Block<9, 4>;  // two on a multiprocessor, so that one reads while the other sorts
  using FewRows = Block<10, 4>;
  using Segments = Block<9, rows::kVectorsPerMask<K>, true>;

  static constexpr unsigned kShortestSegment = 16384;  // keys: one tile for each warp
  static constexpr unsigned kMostSlots = Segments::capacity / 4;

  template <class B>
  static void allow_shared_memory() {
    check(cudaFuncSetAttribute(B::kernel(), cudaFuncAttributeMaxDynamicSharedMemorySize, B::shared_bytes));
  }

  template <unsigned kLanes, unsigned kKeysPerLane>
  static bool launch_if_short(const Problem& p, cudaStream_t stream) {
    if (p.k > kLanes || p.columns > kLanes * kKeysPerLane) return false;
    if (rows::ShortRow<K, kLanes, kKeysPerLane>::needs_aligned_rows && !p.has_aligned_rows()) return false;
    const unsigned blocks = (p.rows - 1) / (rows::kShortRowThreads / kLanes) + 1;
    rows::short_rows_kernel<K, kLanes, kKeysPerLane><<<blocks, rows::kShortRowThreads, 0, stream>>>(p);
    return true;
  }

  void launch_long(const Problem& p, cudaStream_t stream) const {
    const unsigned vectors = p.columns / kPerVector<K>;
    const bool has_many_rows = p.rows > multiprocessors_;
    const unsigned segments =
        std::min({multiprocessors_ / p.rows, p.columns / kShortestSegment, Segments::capacity / p.k});
    if (p.k <= SmallRows::capacity / 4 && vectors <= (has_many_rows ? 4096 : 1024)) {
      launch<SmallRows>(p, 1, stream);
    } else if (has_many_rows) {
      launch<ManyRows>(p, 1, stream);
    } else if (segments > 1 && p.k <= kMostSlots) {
      launch<Segments>(p, segments, stream);
    } else {
      launch<FewRows>(p, 1, stream);
    }
  }

  // Enough for the survivors of most guesses, which are less sure the more tiles follow the first.
  static unsigned slots_for(unsigned k, unsigned tiles) { return tiles == 1 ? 2 * k + 16 : 3 * k + 64 * tiles; }

  template <class B>
  void launch(const Problem& p, unsigned segments, cudaStream_t stream) const {
    rows::Cut cut{segments, p.columns / kPerVector<K> / segments * kPerVector<K>, 0};
    while ((p.columns - 1) >> cut.index_bits > 0) ++cut.index_bits;
    const unsigned longest = p.columns - (segments - 1) * cut.length;
    const unsigned tiles = (longest - 1) / kShortestSegment + 1;
    const unsigned slots = std::min({slots_for(p.k, tiles), B::capacity / segments, kMostSlots});
    const rows::Plan plan{cut, B::guess(longest, p.k), {posts_, slots}};
    B::kernel()<<<dim3(p.rows, segments), B::threads, B::shared_bytes, stream>>>(p, plan);
  }

  std::size_t post_bytes() const { return multiprocessors_ * kMostSlots * sizeof(rows::Tag); }

  unsigned multiprocessors_ = static_cast<unsigned>(device_attribute(cudaDevAttrMultiProcessorCount));
  Scratch memory_;
  rows::Tag* posts_ = static_cast<rows::Tag*>(memory_.at_least(post_bytes()));
};

}  // namespace house
