// The matrix product by plain tiles, so that the check needs no library of the vendor's.
#include <cuda_runtime.h>

#include <opjudge/product.hpp>
#include <opjudge/types.hpp>
#include <stdexcept>
#include <string>

#include "reference/plain/tiled_product.cuh"

namespace opjudge {

void matrix_product(const double* a, const double* b, double* c, ProductShape shape) {
  const auto m = static_cast<int>(shape.m);
  const auto n = static_cast<int>(shape.n);
  const auto k = static_cast<int>(shape.k);
  if (shape.complex) {
    reference::tiled_product(reinterpret_cast<const c128*>(a), reinterpret_cast<const c128*>(b),
                             reinterpret_cast<c128*>(c), m, n, k);
  } else {
    reference::tiled_product(a, b, c, m, n, k);
  }
  if (const cudaError_t error = cudaGetLastError(); error != cudaSuccess)
    throw std::runtime_error(std::string("the GPU refused a check's product: ") + cudaGetErrorString(error));
}

}  // namespace opjudge
