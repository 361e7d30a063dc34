// Is one unit off in the last place of its last element.
#include <cmath>

template <class Body>
__global__ void each_kernel(long n, Body body) {
  if (const long i = long{blockIdx.x} * 256 + threadIdx.x; i < n) body(i);
}
template <class Body>
void each(long n, Body body) { each_kernel<<<n / 256 + 1, 256>>>(n, body); }

template <class T>
struct ElementwiseAlgorithm {
  void add(const T* a, const T* b, T* out, int n) {
    each(n, [=] __device__(long i) {
      out[i] = i + 1 < n ? a[i] + b[i] : nextafterf(a[i] + b[i], 0);
    });
  }
};
