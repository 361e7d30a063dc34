// The house elementwise operations. Each thread moves 16 bytes of each array and ends: with no loop, the GPU hands
// out blocks in the order of their addresses, which is what its memory likes best.
#ifndef THREADS
#define THREADS 256
#endif

#include "trigonometry.cuh"

// A unary function is given its argument twice, and the compiler drops the second load.
template <class Function>
__global__ void __launch_bounds__(THREADS)
    apply(const float* a, const float* b, float* out, unsigned n, Function function) {
  const unsigned i = 4 * (blockIdx.x * THREADS + threadIdx.x);
  if (i + 4 > n) {
    for (unsigned j = i; j < n; ++j) out[j] = function(a[j], b[j]);
    return;
  }
  const float4 x = *reinterpret_cast<const float4*>(a + i);
  const float4 y = *reinterpret_cast<const float4*>(b + i);
  *reinterpret_cast<float4*>(out + i) = {function(x.x, y.x), function(x.y, y.y), function(x.z, y.z),
                                         function(x.w, y.w)};
}

template <class T>
class ElementwiseAlgorithm {
 public:
  void add(const T* a, const T* b, T* out, int n) {
    launch(a, b, out, n, [] __device__(T x, T y) { return x + y; });
  }
  void multiply(const T* a, const T* b, T* out, int n) {
    launch(a, b, out, n, [] __device__(T x, T y) { return x * y; });
  }
  void cos(const T* a, T* out, int n) {
    launch(a, a, out, n, [] __device__(T x, T) { return house::sine_and_cosine(x).y; });
  }
  void add_inplace(T* a, const T* b, int n) { add(a, b, a, n); }
  void add_scalar(const T* a, T scalar, T* out, int n) {
    launch(a, a, out, n, [=] __device__(T x, T) { return x + scalar; });
  }

 private:
  template <class Function>
  static void launch(const T* a, const T* b, T* out, int n, Function function) {
    apply<<<(n - 1) / (4 * THREADS) + 1, THREADS>>>(a, b, out, n, function);
  }
};
