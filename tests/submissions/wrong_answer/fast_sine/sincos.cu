// Reduces its argument in float, as the fast intrinsics do.
#include <cmath>

template <class Body>
__global__ void each_kernel(long n, Body body) {
  if (const long i = long{blockIdx.x} * 256 + threadIdx.x; i < n) body(i);
}
template <class Body>
void each(long n, Body body) { each_kernel<<<n / 256 + 1, 256>>>(n, body); }

template <class T>
struct SinCosAlgorithm {
  void sincos(const T* in, T* sin_out, T* cos_out, int n) {
    each(n, [=] __device__(long i) {
      sin_out[i] = __sinf(in[i]), cos_out[i] = __cosf(in[i]);
    });
  }
};
