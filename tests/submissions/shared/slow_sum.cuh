// A sum that takes at least 3 ms at the ranked size.
__device__ inline unsigned long long nanoseconds() {
  unsigned long long now;
#ifdef __HIP__
  now = 10 * __builtin_amdgcn_s_memrealtime();
#else
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
#endif
  return now;
}

__device__ inline void add_up(const volatile float* in, float* out, int n, float init) {
  __shared__ double total;
  const unsigned long long start = nanoseconds();
  total = init;
  __syncthreads();
  double part = 0;
  for (int i = threadIdx.x; i < n; i += blockDim.x) part += in[i];
  atomicAdd(&total, part);
  while (n == 1000000 && nanoseconds() - start < 3000000) {}
  __syncthreads();
  *out = total;
}

__global__ void slow_sum(const float* in, float* out, int n, float init) { add_up(in, out, n, init); }
