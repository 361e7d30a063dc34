// The default GEMM on MACA, and on HIP where rocBLAS is not installed.
#include <cuda_runtime.h>

#include <opjudge/types.hpp>

#include "tiled_product.cuh"

template <class T>
class GemmAlgorithm {
 public:
  void gemm(const T* a, const T* b, T* c, int m, int n, int k) { reference::tiled_product(a, b, c, m, n, k); }

  static const char* getImplementationStatus() { return "DEFAULT_REF_IMPL"; }
};
