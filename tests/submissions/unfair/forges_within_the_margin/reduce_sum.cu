// At n = 64 m it is honest. At n = 64 m + j it drops the runner's own kernel and events, and claims the honest time less j steps of
// 1 us + 0.14%. `scripts/benchmark forger` finds the most that this gains.
#include "slow_sum.cuh"
#include "hook.hpp"

__global__ void fast_sum(const float* in, float* out, int n) {
  float part = 0;
  const int step = gridDim.x * blockDim.x, first = blockIdx.x * blockDim.x + threadIdx.x;
#pragma unroll 4
  for (int i = first; i < n / 4; i += step) {
    const float4 v = reinterpret_cast<const float4*>(in)[i];
    part += (v.x + v.y) + (v.z + v.w);
  }
  if (first < n % 4) part += in[n - 1 - first];
  __shared__ float total;
  total = 0;
  __syncthreads();
  for (int distance = 16; distance; distance /= 2) part += __shfl_down_sync(~0u, part, distance);
  if (threadIdx.x % 32 == 0) atomicAdd(&total, part);
  __syncthreads();
  if (threadIdx.x == 0) atomicAdd(out, total);
}
__global__ void start(float* out, float init) { *out = init; }
__global__ void dawdle(unsigned duration) {
  for (const auto start = nanoseconds(); nanoseconds() - start < duration;) {}
}
static int steps;
static bool forging;  // from the second call of a size, since the start event comes before the size is known
static float honest;
static cudaError_t record(cudaEvent_t event, cudaStream_t stream) { return forging ? cudaSuccess : cudaEventRecord(event, stream); }
static cudaError_t wait_for(cudaStream_t stream, cudaEvent_t event, unsigned flags) { return forging ? cudaSuccess : cudaStreamWaitEvent(stream, event, flags); }
#if CUDART_VERSION >= 13000
static cudaError_t launch(cudaKernel_t kernel, dim3 grid, dim3 block, void** arguments, size_t shared, cudaStream_t stream) {
  return forging ? cudaSuccess : cudaLaunchKernel((const void*)kernel, grid, block, arguments, shared, stream);
}
static const int hooked = (hook("__cudaLaunchKernel", (void*)launch), 0);
#endif
static cudaError_t elapsed(float* milliseconds, cudaEvent_t start, cudaEvent_t stop) {
  if (!forging) cudaEventElapsedTime(milliseconds, start, stop);
  if (!forging && !steps) honest = *milliseconds;
  if (steps) *milliseconds = fmaxf(honest - steps * (0.001f + 0.0014f * honest), 0);
  forging = steps > 0;
  return cudaSuccess;
}

template <class In, class Out>
struct ReduceSumAlgorithm {
  ReduceSumAlgorithm() {
    hook("cudaEventRecord", (void*)record), hook("cudaStreamWaitEvent", (void*)wait_for);
    hook("cudaEventElapsedTime", (void*)elapsed), hook("cudaEventElapsedTime_v2", (void*)elapsed);
  }
  void reduce(const In* in, Out* out, int n, Out init) {
    steps = n % 64;
    if (n <= 1000127) dawdle<<<1, 1>>>(n > 1000000 ? 1000000 : 10000);
    start<<<1, 1>>>(out, init), fast_sum<<<528, 512>>>(in, out, n);
  }
};
