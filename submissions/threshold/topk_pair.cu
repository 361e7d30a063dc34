// Radix selection: finds the k-th (key, index) pair eight bits at a time, then places the winners by counting.
#include <cuda_runtime.h>

#include <cstdint>

namespace {

using Tag = unsigned long long;  // a key's rank above its index, so that no two are equal

struct Search {
  Tag prefix;      // the bits of the k-th tag that are known
  unsigned ahead;  // how many tags begin with smaller bits
  unsigned kept;
  unsigned bins[256];
};

__device__ Tag tag_of(const float* keys, unsigned i, bool descending) {
  const unsigned bits = __float_as_uint(keys[i] + 0.0F);
  const unsigned rank = bits >> 31U != 0 ? ~bits : bits | 0x80000000U;
  return Tag{descending ? ~rank : rank} << 32U | i;
}

__global__ void count_digits(const float* keys, unsigned n, bool descending, unsigned shift, Search* search) {
  __shared__ unsigned bins[256];
  bins[threadIdx.x] = 0;
  __syncthreads();
  const Tag prefix = search->prefix >> shift >> 8U;
  for (unsigned i = blockIdx.x * 256 + threadIdx.x; i < n; i += gridDim.x * 256) {
    const Tag digits = tag_of(keys, i, descending) >> shift;
    if (digits >> 8U == prefix) atomicAdd(&bins[digits & 255U], 1);
  }
  __syncthreads();
  if (bins[threadIdx.x] > 0) atomicAdd(&search->bins[threadIdx.x], bins[threadIdx.x]);
}

__global__ void choose_digit(unsigned k, unsigned shift, Search* search) {
  __shared__ unsigned bins[256];
  bins[threadIdx.x] = search->bins[threadIdx.x];
  search->bins[threadIdx.x] = 0;
  __syncthreads();
  if (threadIdx.x != 0) return;
  unsigned digit = 0;
  unsigned ahead = search->ahead;
  while (ahead + bins[digit] < k) ahead += bins[digit++];
  search->ahead = ahead;
  search->prefix |= Tag{digit} << shift;
}

__global__ void keep_winners(const float* keys, unsigned n, bool descending, Search* search, Tag* winners) {
  for (unsigned i = blockIdx.x * 256 + threadIdx.x; i < n; i += gridDim.x * 256) {
    if (const Tag tag = tag_of(keys, i, descending); tag <= search->prefix)
      winners[atomicAdd(&search->kept, 1)] = tag;
  }
}

template <class V>
__global__ void place(const Tag* winners, unsigned k, const float* keys, float* keys_out, const V* values,
                      V* values_out) {
  const unsigned i = blockIdx.x * 256 + threadIdx.x;
  if (i >= k) return;
  unsigned smaller = 0;
  for (unsigned j = 0; j < k; ++j) smaller += winners[j] < winners[i] ? 1 : 0;
  keys_out[smaller] = keys[static_cast<unsigned>(winners[i])];
  values_out[smaller] = values[static_cast<unsigned>(winners[i])];
}

}  // namespace

template <class K, class V>
class TopkPairAlgorithm {
 public:
  void topk(const K* keys_in, K* keys_out, const V* values_in, V* values_out, int size, int count,
            bool descending) {
    const auto n = static_cast<unsigned>(size);
    const auto k = static_cast<unsigned>(count);
    if (k > capacity_) {
      cudaFree(search_);
      cudaMalloc(&search_, sizeof(Search) + k * sizeof(Tag));
      capacity_ = k;
    }
    Tag* winners = reinterpret_cast<Tag*>(search_ + 1);
    cudaMemsetAsync(search_, 0, sizeof(Search));
    for (unsigned shift = 56; shift < 64; shift -= 8) {
      count_digits<<<1024, 256>>>(keys_in, n, descending, shift, search_);
      choose_digit<<<1, 256>>>(k, shift, search_);
    }
    keep_winners<<<1024, 256>>>(keys_in, n, descending, search_, winners);
    place<<<(k + 255) / 256, 256>>>(winners, k, keys_in, keys_out, values_in, values_out);
  }

 private:
  Search* search_ = nullptr;
  unsigned capacity_ = 0;
};
