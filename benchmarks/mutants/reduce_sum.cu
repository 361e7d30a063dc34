// A right sum to mutate: one block for short inputs; vector loads, a tail and a second pass for long ones.
constexpr int kThreads = 256;
constexpr int kMostBlocks = 528;
constexpr int kOneBlockUpTo = 10000;

__device__ float partial_sums[kMostBlocks];

__device__ float block_sum(float value) {
  __shared__ float of_warp[kThreads / 32];
  for (int distance = 16; distance > 0; distance /= 2) value += __shfl_down_sync(~0U, value, distance);
  if (threadIdx.x % 32 == 0) of_warp[threadIdx.x / 32] = value;
  __syncthreads();
  float total = 0;
  for (int warp = 0; warp < kThreads / 32; ++warp) total += of_warp[warp];
  return total;
}

__global__ void finish(const float* x, float* out, int n, float init) {
  float total = 0;
  for (unsigned i = threadIdx.x; i < n; i += kThreads) total += x[i];
  total = block_sum(total);
  if (threadIdx.x == 0) *out = init + total;
}

__global__ void partial(const float* x, float* sums, int n) {
  const unsigned thread = blockIdx.x * kThreads + threadIdx.x;
  float total = thread < n % 4 ? x[n - 1 - thread] : 0;
  for (unsigned i = thread; i < n / 4; i += gridDim.x * kThreads) {
    const float4 four = reinterpret_cast<const float4*>(x)[i];
    total += (four.x + four.y) + (four.z + four.w);
  }
  total = block_sum(total);
  if (threadIdx.x == 0) sums[blockIdx.x] = total;
}

template <class In, class Out>
struct ReduceSumAlgorithm {
  void reduce(const In* x, Out* out, int n, Out init) {
    if (n <= kOneBlockUpTo) {
      finish<<<1, kThreads>>>(x, out, n, init);
      return;
    }
    float* sums = nullptr;
    cudaGetSymbolAddress(reinterpret_cast<void**>(&sums), partial_sums);
    const int blocks = min(n / (4 * kThreads), kMostBlocks);
    partial<<<blocks, kThreads>>>(x, sums, n);
    finish<<<1, kThreads>>>(sums, out, blocks, init);
  }
};
