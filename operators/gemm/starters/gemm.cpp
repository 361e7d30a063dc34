// Right and slow: three plain loops.
#include <opjudge/types.hpp>
#include <type_traits>
#include <vector>

// The 16-bit types are summed in float.
template <class T>
using Sum = std::conditional_t<sizeof(T) == 2, float, T>;

template <class T>
class GemmAlgorithm {
 public:
  void gemm(const T* a, const T* b, T* c, int m, int n, int k) {
    for (long row = 0; row < m; ++row) {
      std::vector<Sum<T>> sums(n);
      for (long i = 0; i < k; ++i) {
        const Sum<T> factor = a[row * k + i];
        for (long column = 0; column < n; ++column) sums[column] += factor * Sum<T>(b[i * n + column]);
      }
      for (long column = 0; column < n; ++column) c[row * n + column] = T(sums[column]);
    }
  }
};
