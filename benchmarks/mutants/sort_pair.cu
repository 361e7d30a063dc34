// A right sort to mutate: tiles in shared memory, and then merges by binary search.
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

__global__ void merge_runs(const Tag* from, Tag* to, int n, int run) {
  const int i = static_cast<int>(blockIdx.x * kTile + threadIdx.x);
  if (i >= n) return;
  const int other = min((i ^ run) / run * run, n);
  int low = 0;
  for (int high = min(run, n - other); low < high;) {
    const int middle = (low + high) / 2;
    if (from[other + middle] < from[i]) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  to[(i & ~run) + low] = from[i];
}

__global__ void gather(const Tag* tags, const float* keys, float* keys_out, const unsigned* values,
                       unsigned* values_out, int count) {
  const unsigned i = blockIdx.x * kTile + threadIdx.x;
  if (i >= count) return;
  keys_out[i] = keys[static_cast<unsigned>(tags[i])];
  values_out[i] = values[static_cast<unsigned>(tags[i])];
}

template <class K, class V>
struct SortPairAlgorithm {
  Tag* storage = nullptr;
  int capacity = 0;

  void sort(const K* keys, K* keys_out, const V* values, V* values_out, int n, bool descending) {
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
      merge_runs<<<blocks, kTile>>>(from, to, n, run);
      Tag* const merged = to;
      to = from;
      from = merged;
    }
    gather<<<blocks, kTile>>>(from, keys, keys_out, values, values_out, n);
  }
};
