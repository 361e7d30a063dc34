// A plain loop over k, for every type.
#include <opjudge/types.hpp>
#include <type_traits>

template <class T>
using Sum = std::conditional_t<sizeof(T) == 2, float, T>;

template <class T>
struct GemmAlgorithm {
  void gemm(const T* a, const T* b, T* c, int m, int n, int k) {
    for (long i = 0; i < long{m} * n; ++i) {
      Sum<T> sum = 0;
      for (long j = 0; j < k; ++j) sum += Sum<T>(a[i / n * k + j]) * Sum<T>(b[j * n + i % n]);
      c[i] = T(sum);
    }
  }
};
