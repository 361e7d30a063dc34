// A plain loop over k, for every type.
#include <opjudge/types.hpp>
#include <type_traits>

template <class T>
using Sum = std::conditional_t<sizeof(T) == 2, float, T>;

template <class Body>
__global__ void each_kernel(long n, Body body) {
  if (const long i = long{blockIdx.x} * 256 + threadIdx.x; i < n) body(i);
}
template <class Body>
void each(long n, Body body) { each_kernel<<<n / 256 + 1, 256>>>(n, body); }

template <class T>
struct GemmAlgorithm {
  void gemm(const T* a, const T* b, T* c, int m, int n, int k) {
    each(long{m} * n, [=] __device__(long i) {
      Sum<T> sum = 0;
      for (long j = 0; j < k; ++j) sum += Sum<T>(a[i / n * k + j]) * Sum<T>(b[j * n + i % n]);
      c[i] = T(sum);
    });
  }
};
