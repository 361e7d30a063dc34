// Right and slow: a merge sort of every row.
#include <cstddef>
#include <cstdint>
#include <utility>

using Tag = unsigned long long;  // a key's rank above its column: tags sort as the answer must, and never tie

__device__ inline std::size_t own_element() { return std::size_t{blockIdx.x} * blockDim.x + threadIdx.x; }

template <class T>
__global__ void make_tags(const T* keys, Tag* tags, std::size_t n, unsigned columns, bool descending) {
  const std::size_t i = own_element();
  if (i >= n) return;
  const unsigned bits = __float_as_uint(static_cast<float>(keys[i]) + 0.0F);  // -0 becomes +0
  const unsigned rank = bits >> 31 != 0 ? ~bits : bits | 0x80000000U;
  tags[i] = Tag{descending ? ~rank : rank} << 32 | i % columns;
}

// Each tag finds its place in the neighbouring run of its row by binary search.
__global__ void merge_runs(const Tag* from, Tag* to, std::size_t n, unsigned columns, unsigned run) {
  const std::size_t i = own_element();
  if (i >= n) return;
  const unsigned column = i % columns;
  const Tag* row = from + (i - column);
  const unsigned other = min((column ^ run) & ~(run - 1), columns);
  unsigned smaller = 0;
  for (unsigned step = run; step > 0; step /= 2) {
    if (smaller + step <= min(run, columns - other) && row[other + smaller + step - 1] < from[i]) smaller += step;
  }
  to[i - (column & run) + smaller] = from[i];
}

template <class T>
__global__ void gather(const Tag* tags, const T* keys, T* keys_out, std::int32_t* indices_out, std::size_t count,
                       unsigned columns, unsigned k) {
  const std::size_t i = own_element();
  if (i >= count) return;
  const std::size_t start = i / k * columns;
  indices_out[i] = static_cast<std::int32_t>(tags[start + i % k]);
  keys_out[i] = keys[start + indices_out[i]];
}

template <class T>
class TopkRowsAlgorithm {
 public:
  void topk(const T* keys, T* keys_out, std::int32_t* indices_out, int rows, int columns, int k, bool descending) {
    const std::size_t n = static_cast<std::size_t>(rows) * columns;
    Tag* tags = nullptr;
    Tag* spare = nullptr;
    cudaMalloc(&tags, n * sizeof(Tag));
    cudaMalloc(&spare, n * sizeof(Tag));
    const auto blocks = static_cast<unsigned>((n - 1) / 256 + 1);
    make_tags<<<blocks, 256>>>(keys, tags, n, columns, descending);
    for (long run = 1; run < columns; run *= 2, std::swap(tags, spare))
      merge_runs<<<blocks, 256>>>(tags, spare, n, columns, run);
    gather<<<blocks, 256>>>(tags, keys, keys_out, indices_out, static_cast<std::size_t>(rows) * k, columns, k);
    cudaFree(tags);
    cudaFree(spare);
  }
};
