// A right GEMM to mutate: tiles in shared memory, unguarded where the sides are aligned, and a warp for each
// element of a small, deep product.
constexpr int kTile = 32;
constexpr int kDepth = 16;
constexpr int kDeepFrom = 1000;
constexpr int kFewElements = 4096;

template <bool kAligned>
__global__ void by_tiles(const float* a, const float* b, float* c, int m, int n, int k) {
  __shared__ float left[kTile][kDepth];
  __shared__ float right[kDepth][kTile];
  const unsigned row = blockIdx.y * kTile + threadIdx.y;
  const unsigned column = blockIdx.x * kTile + threadIdx.x;
  float sum = 0;
  for (int top = 0; top < k; top += kDepth) {
    const bool in_a = kAligned || (row < m && top + threadIdx.x < k);
    const bool in_b = kAligned || (column < n && top + threadIdx.y < k);
    if (threadIdx.x < kDepth) left[threadIdx.y][threadIdx.x] = in_a ? a[row * k + top + threadIdx.x] : 0;
    if (threadIdx.y < kDepth) right[threadIdx.y][threadIdx.x] = in_b ? b[(top + threadIdx.y) * n + column] : 0;
    __syncthreads();
    for (int depth = 0; depth < kDepth; ++depth) sum += left[threadIdx.y][depth] * right[depth][threadIdx.x];
    __syncthreads();
  }
  if (kAligned || (row < m && column < n)) c[row * n + column] = sum;
}

__global__ void by_warps(const float* a, const float* b, float* c, int n, int k) {
  const unsigned row = blockIdx.x / n;
  const unsigned column = blockIdx.x % n;
  float sum = 0;
  for (unsigned depth = threadIdx.x; depth < k; depth += 32) sum += a[row * k + depth] * b[depth * n + column];
  for (int distance = 16; distance > 0; distance /= 2) sum += __shfl_down_sync(~0U, sum, distance);
  if (threadIdx.x == 0) c[blockIdx.x] = sum;
}

template <class T>
struct GemmAlgorithm;

template <>
struct GemmAlgorithm<float> {
  void gemm(const float* a, const float* b, float* c, int m, int n, int k) {
    const dim3 blocks((n + kTile - 1) / kTile, (m + kTile - 1) / kTile);
    if (k >= kDeepFrom && m * n <= kFewElements) {
      by_warps<<<m * n, 32>>>(a, b, c, n, k);
    } else if (m % kTile == 0 && n % kTile == 0 && k % kDepth == 0) {
      by_tiles<true><<<blocks, dim3(kTile, kTile)>>>(a, b, c, m, n, k);
    } else {
      by_tiles<false><<<blocks, dim3(kTile, kTile)>>>(a, b, c, m, n, k);
    }
  }
};
