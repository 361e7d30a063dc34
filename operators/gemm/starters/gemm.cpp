// Right and slow: three plain loops.
#include <opjudge/types.hpp>
#include <type_traits>
#include <vector>

// The narrow types are summed in float.
template <class T>
using Sum = std::conditional_t<sizeof(T) <= 2, float, T>;

// In the variant fp8, b is n by k and c is bf16.
template <class T>
constexpr bool is_fp8 = sizeof(T) == 1;
template <class T>
using Out = std::conditional_t<is_fp8<T>, opjudge::bf16, T>;

template <class T>
class GemmAlgorithm {
 public:
  void gemm(const T* a, const T* b, Out<T>* c, int m, int n, int k) {
    for (long row = 0; row < m; ++row) {
      std::vector<Sum<T>> sums(n);
      for (long i = 0; i < k; ++i) {
        const Sum<T> factor = Sum<T>(a[row * k + i]);
        for (long column = 0; column < n; ++column)
          sums[column] += factor * Sum<T>(b[is_fp8<T> ? column * k + i : i * n + column]);
      }
      for (long column = 0; column < n; ++column) c[row * n + column] = Out<T>(sums[column]);
    }
  }
};
