// A right top-k by rows to mutate: a block takes its row's least tag k times, from its threads' own least ones.
constexpr unsigned kSign = 0x80000000U;
constexpr int kThreads = 1024;

using Tag = unsigned long long;  // a key's rank above its column

template <class T>
__device__ Tag least_from(const T* keys, int columns, bool descending, Tag from) {
  Tag least = ~Tag{0};
  for (int column = static_cast<int>(threadIdx.x); column < columns; column += kThreads) {
    unsigned bits = __float_as_uint(static_cast<float>(keys[column]));
    if (bits == kSign) bits = 0;
    const unsigned rank = bits >= kSign ? ~bits : bits | kSign;
    const Tag tag = Tag{descending ? ~rank : rank} << 32 | column;
    if (tag >= from && tag < least) least = tag;
  }
  return least;
}

template <class T>
__global__ void select_rows(const T* keys, T* keys_out, int* indices_out, int columns, int k, bool descending) {
  __shared__ Tag tags[kThreads];
  const long row = blockIdx.x;
  Tag own = least_from(keys + row * columns, columns, descending, 0);
  for (int place = 0; place < k; ++place) {
    tags[threadIdx.x] = own;
    for (unsigned half = kThreads / 2; half > 0; half /= 2) {
      __syncthreads();
      if (threadIdx.x < half && tags[threadIdx.x + half] < tags[threadIdx.x])
        tags[threadIdx.x] = tags[threadIdx.x + half];
    }
    __syncthreads();
    const bool wins = tags[0] == own;
    __syncthreads();
    if (!wins) continue;
    indices_out[row * k + place] = static_cast<int>(own);
    keys_out[row * k + place] = keys[row * columns + static_cast<int>(own)];
    own = least_from(keys + row * columns, columns, descending, own + 1);
  }
}

template <class T>
class TopkRowsAlgorithm {
 public:
  void topk(const T* keys, T* keys_out, int* indices_out, int rows, int columns, int k, bool descending) {
    select_rows<<<rows, kThreads>>>(keys, keys_out, indices_out, columns, k, descending);
  }
};
