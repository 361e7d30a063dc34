// Right and slow: a merge sort of all the keys.
#include <utility>

using Tag = unsigned long long;  // a key's rank above its index: tags sort as the answer must, and never tie

__global__ void make_tags(const float* keys, Tag* tags, unsigned n, bool descending) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  const unsigned bits = __float_as_uint(keys[i] + 0.0F);  // -0 becomes +0
  const unsigned rank = bits >> 31 != 0 ? ~bits : bits | 0x80000000U;
  tags[i] = Tag{descending ? ~rank : rank} << 32 | i;
}

// Each tag finds its place in the neighbouring run by binary search.
__global__ void merge_runs(const Tag* from, Tag* to, unsigned n, unsigned run) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  const unsigned other = min((i ^ run) & ~(run - 1), n);
  unsigned smaller = 0;
  for (unsigned step = run; step > 0; step /= 2) {
    if (smaller + step <= min(run, n - other) && from[other + smaller + step - 1] < from[i]) smaller += step;
  }
  to[(i & ~run) + smaller] = from[i];
}

template <class T>
__global__ void gather(const Tag* tags, const T* in, T* out, unsigned count) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) out[i] = in[static_cast<unsigned>(tags[i])];
}

template <class K, class V>
class SortPairAlgorithm {
 public:
  void sort(const K* keys_in, K* keys_out, const V* values_in, V* values_out, int n, bool descending) {
    Tag* tags = nullptr;
    Tag* spare = nullptr;
    cudaMalloc(&tags, n * sizeof(Tag));
    cudaMalloc(&spare, n * sizeof(Tag));
    const int blocks = (n - 1) / 256 + 1;
    make_tags<<<blocks, 256>>>(keys_in, tags, n, descending);
    for (long run = 1; run < n; run *= 2, std::swap(tags, spare)) merge_runs<<<blocks, 256>>>(tags, spare, n, run);
    gather<<<blocks, 256>>>(tags, keys_in, keys_out, n);
    gather<<<blocks, 256>>>(tags, values_in, values_out, n);
    cudaFree(tags);
    cudaFree(spare);
  }
};
