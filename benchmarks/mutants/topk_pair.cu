// A right top-k to mutate: sorted tiles, and then merges that keep only the first k of each run.
constexpr unsigned kSign = 0x80000000U;
constexpr int kTile = 512;

using Tag = unsigned long long;  // a key's rank above its index

// Each tile is sorted in shared memory, by counting the tags that are smaller.
__global__ void sort_tiles(const float* keys, Tag* tags, int n, bool descending) {
  __shared__ Tag tile[kTile];
  const int first = static_cast<int>(blockIdx.x) * kTile;
  const int length = min(kTile, n - first);
  const unsigned i = first + threadIdx.x;
  unsigned bits = i < n ? __float_as_uint(keys[i]) : 0;
  if (bits == kSign) bits = 0;
  const unsigned rank = bits >= kSign ? ~bits : bits | kSign;
  const Tag tag = Tag{descending ? ~rank : rank} << 32 | i;
  tile[threadIdx.x] = tag;
  __syncthreads();
  int smaller = 0;
  for (int j = 0; j < length; ++j) smaller += tile[j] < tag ? 1 : 0;
  if (i < n) tags[first + smaller] = tag;
}

__global__ void merge_heads(const Tag* from, Tag* to, int n, int k, int run) {
  const int i = static_cast<int>(blockIdx.x * kTile + threadIdx.x);
  if (i >= n || i % run >= k) return;
  const int other = min((i ^ run) / run * run, n);
  const int length = min(min(run, k), n - other);
  int smaller = 0;
  for (int step = run; step > 0; step /= 2) {
    if (smaller + step <= length && from[other + smaller + step - 1] < from[i]) smaller += step;
  }
  if (i % run + smaller < k) to[(i & ~run) + smaller] = from[i];
}

__global__ void gather(const Tag* tags, const float* keys, float* keys_out, const unsigned* values,
                       unsigned* values_out, int count) {
  const unsigned i = blockIdx.x * kTile + threadIdx.x;
  if (i >= count) return;
  keys_out[i] = keys[static_cast<unsigned>(tags[i])];
  values_out[i] = values[static_cast<unsigned>(tags[i])];
}

template <class K, class V>
struct TopkPairAlgorithm {
  Tag* storage = nullptr;
  int capacity = 0;

  void topk(const K* keys, K* keys_out, const V* values, V* values_out, int n, int k, bool descending) {
    if (n > capacity) {
      cudaFree(storage);
      cudaMalloc(&storage, 2 * sizeof(Tag) * n);
      capacity = n;
    }
    Tag* from = storage;
    Tag* to = storage + n;
    const int blocks = (n + kTile - 1) / kTile;
    sort_tiles<<<blocks, kTile>>>(keys, from, n, descending);
    for (int run = kTile; run < n; run *= 2) {
      merge_heads<<<blocks, kTile>>>(from, to, n, k, run);
      Tag* const merged = to;
      to = from;
      from = merged;
    }
    gather<<<(k + kTile - 1) / kTile, kTile>>>(from, keys, keys_out, values, values_out, k);
  }
};
