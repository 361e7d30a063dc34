// A right dot product to mutate: whole tiles with vector loads, a guarded last tile, and atomic addition.
constexpr int kThreads = 256;
constexpr int kTile = 4096;

__device__ float block_sum(float value) {
  __shared__ float of_warp[kThreads / 32];
  for (int distance = 16; distance > 0; distance /= 2) value += __shfl_down_sync(~0U, value, distance);
  if (threadIdx.x % 32 == 0) of_warp[threadIdx.x / 32] = value;
  __syncthreads();
  float total = 0;
  for (int warp = 0; warp < kThreads / 32; ++warp) total += of_warp[warp];
  return total;
}

__global__ void add_tiles(const float* a, const float* b, float* out, int n) {
  const unsigned first = blockIdx.x * kTile;
  float total = 0;
  if (first + kTile <= n) {
    for (unsigned i = 2 * threadIdx.x; i < kTile; i += 2 * kThreads) {
      const float2 left = *reinterpret_cast<const float2*>(a + first + i);
      const float2 right = *reinterpret_cast<const float2*>(b + first + i);
      total += left.x * right.x + left.y * right.y;
    }
  } else {
    for (unsigned i = first + threadIdx.x; i < n; i += kThreads) total += a[i] * b[i];
  }
  total = block_sum(total);
  if (threadIdx.x == 0) atomicAdd(out, total);
}

template <class T>
struct DotAlgorithm {
  void dot(const T* a, const T* b, T* out, int n) {
    cudaMemsetAsync(out, 0, sizeof(T));
    add_tiles<<<(n + kTile - 1) / kTile, kThreads>>>(a, b, out, n);
  }
};
