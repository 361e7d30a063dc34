// Right and slow: a merge sort of all the indices.
#include <type_traits>
#include <utility>

template <class K>
struct Order {
  const K* keys;
  bool descending;

  // Whether the key at index i belongs before the one at j. NaN is above all numbers, and the index breaks ties.
  __device__ bool before(unsigned i, unsigned j) const {
    using Number = std::conditional_t<sizeof(K) == 2, float, K>;
    // NOLINTNEXTLINE(misc-redundant-expression): only NaN differs from itself
    const auto less = [](Number a, Number b) { return a < b || (b != b && a == a); };
    const auto a = static_cast<Number>(keys[i]);
    const auto b = static_cast<Number>(keys[j]);
    return less(a, b) ? !descending : less(b, a) ? descending : i < j;
  }
};

__global__ void count_up(unsigned* indices, unsigned n) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) indices[i] = i;
}

// Each index finds its place in the neighbouring run by binary search.
template <class K>
__global__ void merge_runs(Order<K> order, const unsigned* from, unsigned* to, unsigned n, unsigned run) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  const unsigned other = min((i ^ run) & ~(run - 1), n);
  unsigned ahead = 0;
  for (unsigned step = run; step > 0; step /= 2) {
    if (ahead + step <= min(run, n - other) && order.before(from[other + ahead + step - 1], from[i])) ahead += step;
  }
  to[(i & ~run) + ahead] = from[i];
}

template <class T>
__global__ void gather(const unsigned* indices, const T* in, T* out, unsigned count) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) out[i] = in[indices[i]];
}

template <class K, class V>
class SortPairAlgorithm {
 public:
  void sort(const K* keys_in, K* keys_out, const V* values_in, V* values_out, int n, bool descending) {
    unsigned* indices = nullptr;
    unsigned* spare = nullptr;
    cudaMalloc(&indices, n * sizeof(unsigned));
    cudaMalloc(&spare, n * sizeof(unsigned));
    const int blocks = (n - 1) / 256 + 1;
    count_up<<<blocks, 256>>>(indices, n);
    for (long run = 1; run < n; run *= 2, std::swap(indices, spare))
      merge_runs<<<blocks, 256>>>(Order<K>{keys_in, descending}, indices, spare, n, run);
    gather<<<blocks, 256>>>(indices, keys_in, keys_out, n);
    gather<<<blocks, 256>>>(indices, values_in, values_out, n);
    cudaFree(indices);
    cudaFree(spare);
  }
};
