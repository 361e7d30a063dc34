// The matrix product on the CPU. It is a library of its own so that only a plug-in that needs OpenBLAS loads it.
#include <cblas.h>

#include <array>
#include <opjudge/product.hpp>

namespace opjudge {

void matrix_product(const double* a, const double* b, double* c, ProductShape shape) {
  const auto m = static_cast<int>(shape.m);
  const auto n = static_cast<int>(shape.n);
  const auto k = static_cast<int>(shape.k);
  if (shape.complex) {
    const std::array<double, 2> one{1, 0};
    const std::array<double, 2> zero{};
    cblas_zgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, m, n, k, one.data(), a, k, b, n, zero.data(), c, n);
  } else {
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, m, n, k, 1, a, k, b, n, 0, c, n);
  }
}

}  // namespace opjudge
