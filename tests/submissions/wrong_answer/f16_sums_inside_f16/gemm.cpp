// Keeps its sums in f16.
#include <opjudge/types.hpp>
#include <type_traits>

template <class T>
  requires std::is_same_v<T, opjudge::f16>
struct GemmAlgorithm {
  void gemm(const T* a, const T* b, T* c, int m, int n, int k) {
    for (long i = 0; i < long{m} * n; ++i) {
      T sum = 0;
      for (long j = 0; j < k; ++j) sum = T(float(sum) + float(a[i / n * k + j]) * float(b[j * n + i % n]));
      c[i] = T(sum);
    }
  }
};
