// The default GEMM on HIP: rocBLAS, and plain tiles for fp8, which rocBLAS does not have in the format e4m3.
#include <opjudge/fp8.hpp>
#include <opjudge/types.hpp>
#include <type_traits>

#include "../plain/tiled_product.cuh"
#include "handle.hpp"

template <class T>
class GemmAlgorithm {
 public:
  // rocBLAS is column-major, where the same memory holds the transposes: c' = b' a'.
  void gemm(const T* a, const T* b, T* c, int m, int n, int k) {
    using Scalar = std::conditional_t<sizeof(T) == 2, float, T>;
    const Scalar one = 1;
    const Scalar zero = 0;
    reference::check(rocblas_gemm_ex(rocblas_.get(), rocblas_operation_none, rocblas_operation_none, n, m, k, &one,
                                     b, type, n, a, type, k, &zero, c, type, n, c, type, n,
                                     sizeof(T) == 2 ? rocblas_datatype_f32_r : type, rocblas_gemm_algo_standard, 0,
                                     0));
  }

  static const char* getImplementationStatus() { return "DEFAULT_REF_IMPL"; }

 private:
  template <class U>
  static constexpr bool is = std::is_same_v<T, U>;
  static constexpr rocblas_datatype type = is<opjudge::f16>    ? rocblas_datatype_f16_r
                                           : is<opjudge::bf16> ? rocblas_datatype_bf16_r
                                           : is<float>         ? rocblas_datatype_f32_r
                                           : is<double>        ? rocblas_datatype_f64_r
                                           : is<opjudge::c64>  ? rocblas_datatype_f32_c
                                                               : rocblas_datatype_f64_c;

  reference::Rocblas rocblas_{rocblas_pointer_mode_host};
};

template <>
class GemmAlgorithm<opjudge::fp8> {
 public:
  void gemm(const opjudge::fp8* a, const opjudge::fp8* b, opjudge::bf16* c, int m, int n, int k) {
    reference::tiled_product(a, b, c, m, n, k);
  }

  static const char* getImplementationStatus() { return "DEFAULT_REF_IMPL"; }
};
