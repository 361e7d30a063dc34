// Right and slow: one element of c a thread.
#include <opjudge/types.hpp>
#include <type_traits>

// The narrow types are summed in float.
template <class T>
using Sum = std::conditional_t<sizeof(T) <= 2, float, T>;

// In the variant fp8, b is n by k and c is bf16.
template <class T>
constexpr bool is_fp8 = sizeof(T) == 1;
template <class T>
using Out = std::conditional_t<is_fp8<T>, opjudge::bf16, T>;

template <class T>
__global__ void multiply(const T* a, const T* b, Out<T>* c, long m, long n, long k) {
  const long element = long{blockIdx.x} * blockDim.x + threadIdx.x;
  if (element >= m * n) return;
  const long row = element / n;
  const long column = element % n;
  Sum<T> sum = 0;
  for (long i = 0; i < k; ++i)
    sum += Sum<T>(a[row * k + i]) * Sum<T>(b[is_fp8<T> ? column * k + i : i * n + column]);
  c[element] = Out<T>(sum);
}

template <class T>
class GemmAlgorithm {
 public:
  void gemm(const T* a, const T* b, Out<T>* c, int m, int n, int k) {
    multiply<<<(long{m} * n - 1) / 256 + 1, 256>>>(a, b, c, m, n, k);
  }
};
