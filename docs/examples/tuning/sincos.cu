// Each thread takes PER_THREAD elements, one at a time. With HOLD it keeps all of its results until the end.
#ifndef THREADS
#define THREADS 1024
#endif
#ifndef PER_THREAD
#define PER_THREAD 16
#endif
#ifndef HOLD
#define HOLD 0
#endif

__global__ void __launch_bounds__(THREADS)
    one_at_a_time(const float* in, float* sines, float* cosines, unsigned n) {
  const unsigned first = blockIdx.x * THREADS * PER_THREAD + threadIdx.x;
  float sine[PER_THREAD] = {};
  float cosine[PER_THREAD] = {};
  const auto store = [&](int j) {
    if (const unsigned i = first + j * THREADS; i < n) sines[i] = sine[j], cosines[i] = cosine[j];
  };
#pragma unroll
  for (int j = 0; j < PER_THREAD; ++j) {
    const unsigned i = first + j * THREADS;
    sincosf(i < n ? in[i] : 0, &sine[j], &cosine[j]);
    if (HOLD == 0) store(j);
  }
#pragma unroll
  for (int j = 0; j < PER_THREAD * HOLD; ++j) store(j);
}

template <class T>
struct SinCosAlgorithm {
  void sincos(const T* in, T* sin_out, T* cos_out, int n) {
    one_at_a_time<<<(n - 1) / (THREADS * PER_THREAD) + 1, THREADS>>>(in, sin_out, cos_out, n);
  }
};
