// The matrix product that every back end supplies, for checks: cuBLAS or OpenBLAS, in double precision.
#pragma once

#include <cstddef>

namespace opjudge {

struct ProductShape {
  std::size_t m, n, k;
  bool complex;  // then each element is two doubles
};

// c[m][n] = a[m][k] * b[k][n], row-major, in device memory.
void matrix_product(const double* a, const double* b, double* c, ProductShape shape);

}  // namespace opjudge
