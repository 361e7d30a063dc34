// Right and slow: one element of c a thread.
#include <opjudge/types.hpp>
#include <type_traits>

// The 16-bit types are summed in float.
template <class T>
using Sum = std::conditional_t<sizeof(T) == 2, float, T>;

template <class T>
__global__ void multiply(const T* a, const T* b, T* c, long m, long n, long k) {
  const long element = long{blockIdx.x} * blockDim.x + threadIdx.x;
  if (element >= m * n) return;
  const long row = element / n;
  const long column = element % n;
  Sum<T> sum = 0;
  for (long i = 0; i < k; ++i) sum += Sum<T>(a[row * k + i]) * Sum<T>(b[i * n + column]);
  c[element] = T(sum);
}

template <class T>
class GemmAlgorithm {
 public:
  void gemm(const T* a, const T* b, T* c, int m, int n, int k) {
    multiply<<<(long{m} * n - 1) / 256 + 1, 256>>>(a, b, c, m, n, k);
  }
};
