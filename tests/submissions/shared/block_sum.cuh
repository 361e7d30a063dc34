// A block's share of a sum, at the rate of the memory.
__device__ inline float sum_of_block(const float* in, int n) {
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
  for (int distance = 16; distance > 0; distance /= 2) part += __shfl_down_sync(~0U, part, distance);
  if (threadIdx.x % 32 == 0) atomicAdd(&total, part);
  __syncthreads();
  return total;
}
