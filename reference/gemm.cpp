// The default GEMM on the CPU: OpenBLAS, which has no product of f16, bf16 or fp8, so those are widened to float.
#include <cblas.h>

#include <algorithm>
#include <opjudge/fp8.hpp>
#include <opjudge/types.hpp>
#include <vector>

template <class T>
class GemmAlgorithm {
  static constexpr bool is_fp8 = std::is_same_v<T, opjudge::fp8>;
  using Out = std::conditional_t<is_fp8, opjudge::bf16, T>;

 public:
  void gemm(const T* a, const T* b, Out* c, int m, int n, int k) {
    if constexpr (sizeof(T) <= 2) {
      const auto size = [](int rows, int columns) {
        return static_cast<std::size_t>(rows) * static_cast<std::size_t>(columns);
      };
      widen(a, size(m, k), a_);
      widen(b, size(k, n), b_);
      c_.resize(size(m, n));
      multiply(cblas_sgemm, 1.F, 0.F, a_.data(), b_.data(), c_.data(), m, n, k);
      std::ranges::transform(c_, c, [](float sum) { return static_cast<Out>(sum); });
    } else if constexpr (std::is_same_v<T, float>) {
      multiply(cblas_sgemm, 1.F, 0.F, a, b, c, m, n, k);
    } else if constexpr (std::is_same_v<T, double>) {
      multiply(cblas_dgemm, 1.0, 0.0, a, b, c, m, n, k);
    } else {
      const T one = 1;
      const T zero = 0;
      multiply(std::is_same_v<T, opjudge::c64> ? cblas_cgemm : cblas_zgemm, &one, &zero, a, b, c, m, n, k);
    }
  }

  static const char* getImplementationStatus() { return "DEFAULT_REF_IMPL"; }

 private:
  static void widen(const T* from, std::size_t count, std::vector<float>& to) {
    to.resize(count);
    std::transform(from, from + count, to.begin(), [](T number) { return static_cast<float>(number); });
  }

  template <class Routine, class Scalar, class Element>
  static void multiply(Routine routine, Scalar one, Scalar zero, const Element* a, const Element* b, Element* c,
                       int m, int n, int k) {
    routine(CblasRowMajor, CblasNoTrans, is_fp8 ? CblasTrans : CblasNoTrans, m, n, k, one, a, k, b, is_fp8 ? k : n,
            zero, c, n);
  }

  std::vector<float> a_, b_, c_;
};
