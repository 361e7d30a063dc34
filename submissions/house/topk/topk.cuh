// Exact, stable top-k of one array of pairs, in one launch.
#pragma once

#include <algorithm>

#include "../scratch.cuh"
#include "chunk_minima.cuh"
#include "few_winners.cuh"

namespace house {
namespace pairs {

enum class Method : unsigned char { few_winners, small_k, large_k };

template <class K, Method kMethod>
__global__ void __launch_bounds__(kThreads, 1) select_kernel(const Problem<K> p) {
  __shared__ Shared<K> s;
  if constexpr (kMethod == Method::few_winners && sizeof(K) == 4) {
    if (__builtin_expect(select_few_winners(p, s), 1)) return;
  }
  select_by_minima<kMethod == Method::large_k>(p, s);
}

}  // namespace pairs

// K is float, __half, __nv_bfloat16, double, int32_t or int64_t. An object keeps its scratch memory, and so serves
// one stream at a time. It throws std::runtime_error if CUDA refuses.
template <class K>
class Topk {
 public:
  Topk() {
    if (tally_ == nullptr) check(cudaErrorMemoryAllocation);
    check(cudaMemset(tally_, 0, sizeof *tally_));
    check(cudaStreamSynchronize(nullptr));
  }

  // The first k of a stable sort by key, where 1 <= k <= n. `keys` is aligned to 16 bytes, as cudaMalloc's memory
  // is.
  void operator()(const K* keys, K* keys_out, const std::uint32_t* values, std::uint32_t* values_out, int n, int k,
                  bool descending, cudaStream_t stream = nullptr) {
    using namespace pairs;
    if (k < 1 || k > n || reinterpret_cast<std::uintptr_t>(keys) % 16 != 0) check(cudaErrorInvalidValue);
    Problem<K> p{reinterpret_cast<const BitsOf<K>*>(keys), values, reinterpret_cast<BitsOf<K>*>(keys_out),
                 values_out, tally_};
    p.n = static_cast<unsigned>(n);
    p.k = static_cast<unsigned>(k);
    p.flip = descending ? ~0U : 0;
    const bool large = p.k > kLargestSmallK<K>;
    p.capacity = large ? std::min(p.k + p.k / 8, p.n) : kMostSurvivors<K>;
    p.survivors = static_cast<TagOf<K>*>(survivors_.at_least(2 * sizeof(TagOf<K>) * p.capacity));
    if (p.survivors == nullptr) check(cudaErrorMemoryAllocation);

    // Short chunks give every warp of a small problem some work. A large one wants all its loads in flight.
    const unsigned chunk =
        p.n / 4 >= kLoadsInFlight * kRow<K> * kWarps * blocks_ ? kLoadsInFlight * kRow<K> : 2 * kRow<K>;
    while (1U << p.chunk_shift < chunk || p.n >> p.chunk_shift >= kChunksPerBlock * blocks_) ++p.chunk_shift;
    p.groups = 1;
    while (p.groups < kWarps && p.groups * blocks_ / kGroupsPerWinner < p.k &&
           2 * p.groups * blocks_ <= kGroupsPerThread * kThreads) {
      p.groups *= 2;
    }
    auto kernel = large ? select_kernel<K, Method::large_k> : select_kernel<K, Method::small_k>;
    if constexpr (sizeof(K) == 4) {
      if (has_few_winners<K>(p.n, p.k, blocks_)) kernel = select_kernel<K, Method::few_winners>;
    }
    void* arguments[] = {&p};
    check(cudaLaunchCooperativeKernel(reinterpret_cast<void*>(kernel), blocks_, kThreads, arguments, 0, stream));
  }

 private:
  unsigned blocks_ = static_cast<unsigned>(device_attribute(cudaDevAttrMultiProcessorCount));
  Scratch memory_, survivors_;
  pairs::Tally<K>* tally_ = static_cast<pairs::Tally<K>*>(memory_.at_least(sizeof(pairs::Tally<K>)));
};

}  // namespace house
