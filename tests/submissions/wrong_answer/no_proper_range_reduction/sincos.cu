// A fine polynomial, after a reduction that holds only for moderate arguments.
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
      const double turns = rint(in[i] / 6.283185307179586);
      const double x = fma(-turns, 2.4492935982947064e-16, fma(-turns, 6.283185307179586, double{in[i]}));
      double sine = 1, cosine = 1;
      for (int j = 30; j > 0; j -= 2) sine = 1 - sine * x * x / (j * (j + 1)), cosine = 1 - cosine * x * x / (j * (j - 1));
      sin_out[i] = sine * x, cos_out[i] = cosine;
    });
  }
};
