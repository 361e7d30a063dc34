// The default GEMM on MACA, and on HIP where rocBLAS is not installed.
#include <cuda_runtime.h>

#include <opjudge/types.hpp>

#include "tiled_product.cuh"

template <class T>
class GemmAlgorithm {
  using Out = std::conditional_t<sizeof(T) == 1, opjudge::bf16, T>;  // of fp8

 public:
  void gemm(const T* a, const T* b, Out* c, int m, int n, int k) { reference::tiled_product(a, b, c, m, n, k); }

  static const char* getImplementationStatus() { return "DEFAULT_REF_IMPL"; }
};
