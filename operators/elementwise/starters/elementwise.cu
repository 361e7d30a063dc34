// Right and slow: one element a thread.
#include <cmath>

template <class Body>
__global__ void each_kernel(unsigned n, Body body) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) body(i);
}

template <class Body>
void each(int n, Body body) {
  each_kernel<<<(n - 1) / 256 + 1, 256>>>(n, body);
}

template <class T>
class ElementwiseAlgorithm {
 public:
  void add(const T* a, const T* b, T* out, int n) {
    each(n, [=] __device__(unsigned i) { out[i] = a[i] + b[i]; });
  }
  void multiply(const T* a, const T* b, T* out, int n) {
    each(n, [=] __device__(unsigned i) { out[i] = a[i] * b[i]; });
  }
  void cos(const T* a, T* out, int n) {
    each(n, [=] __device__(unsigned i) { out[i] = std::cos(a[i]); });
  }
  void add_inplace(T* a, const T* b, int n) {
    each(n, [=] __device__(unsigned i) { a[i] += b[i]; });
  }
  void add_scalar(const T* a, T scalar, T* out, int n) {
    each(n, [=] __device__(unsigned i) { out[i] = a[i] + scalar; });
  }
};
