// Implements f32 alone.
#include <opjudge/types.hpp>
#include <type_traits>

template <class Body>
__global__ void each_kernel(long n, Body body) {
  if (const long i = long{blockIdx.x} * 256 + threadIdx.x; i < n) body(i);
}
template <class Body>
void each(long n, Body body) { each_kernel<<<n / 256 + 1, 256>>>(n, body); }

template <class T>
  requires std::is_same_v<T, float>
struct GemmAlgorithm {
  void gemm(const T* a, const T* b, T* c, int m, int n, int k) {
    each(long{m} * n, [=] __device__(long i) {
      T sum = 0;
      for (long j = 0; j < k; ++j) sum += a[i / n * k + j] * b[j * n + i % n];
      c[i] = T(sum);
    });
  }
};
