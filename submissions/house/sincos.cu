// The house sincos. One float4 a thread keeps even a small input on every multiprocessor, and the arithmetic of
// trigonometry.cuh is short enough to hide behind the memory.
#ifndef THREADS
#define THREADS 256
#endif

#include "trigonometry.cuh"

__global__ void __launch_bounds__(THREADS)
    sincos_kernel(const float* in, float* sines, float* cosines, unsigned n) {
  using house::sine_and_cosine;
  const unsigned i = 4 * (blockIdx.x * THREADS + threadIdx.x);
  if (i + 4 > n) {
    for (unsigned j = i; j < n; ++j) {
      const float2 both = sine_and_cosine(in[j]);
      sines[j] = both.x;
      cosines[j] = both.y;
    }
    return;
  }
  const float4 x = *reinterpret_cast<const float4*>(in + i);
  const float2 both[] = {sine_and_cosine(x.x), sine_and_cosine(x.y), sine_and_cosine(x.z), sine_and_cosine(x.w)};
  *reinterpret_cast<float4*>(sines + i) = {both[0].x, both[1].x, both[2].x, both[3].x};
  *reinterpret_cast<float4*>(cosines + i) = {both[0].y, both[1].y, both[2].y, both[3].y};
}

template <class T>
class SinCosAlgorithm {
 public:
  void sincos(const T* in, T* sin_out, T* cos_out, int n) {
    sincos_kernel<<<(n - 1) / (4 * THREADS) + 1, THREADS>>>(in, sin_out, cos_out, n);
  }
};
