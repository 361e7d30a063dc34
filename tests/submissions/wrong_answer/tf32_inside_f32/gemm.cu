// Rounds its inputs to 11 bits, as TF32 does.
#include <cstring>
#include <opjudge/types.hpp>
#include <type_traits>

__device__ float tf32(float x) {
  unsigned bits;
  memcpy(&bits, &x, 4);
  bits = (bits + 0x1000U) & ~0x1fffU;
  memcpy(&x, &bits, 4);
  return x;
}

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
      for (long j = 0; j < k; ++j) sum += tf32(a[i / n * k + j]) * tf32(b[j * n + i % n]);
      c[i] = T(sum);
    });
  }
};
