// The default GEMM on a GPU: cuBLAS, and for fp8 cuBLASLt.
#include <opjudge/types.hpp>
#include <optional>
#include <type_traits>

#include "cublas.cuh"
#include "fp8_product.cuh"

template <class T>
class GemmAlgorithm {
 public:
  // cuBLAS is column-major, where the same memory holds the transposes: c' = b' a'.
  void gemm(const T* a, const T* b, T* c, int m, int n, int k) {
    using Scalar = std::conditional_t<sizeof(T) == 2, float, T>;
    const Scalar one = 1;
    const Scalar zero = 0;
    const cublasComputeType_t sums = is<double> || is<opjudge::c128> ? CUBLAS_COMPUTE_64F : CUBLAS_COMPUTE_32F;
    reference::check(cublasGemmEx(cublas_.get(), CUBLAS_OP_N, CUBLAS_OP_N, n, m, k, &one, b, type, n, a, type, k,
                                  &zero, c, type, n, sums, CUBLAS_GEMM_DEFAULT));
  }

  static const char* getImplementationStatus() { return "DEFAULT_REF_IMPL"; }

 private:
  template <class U>
  static constexpr bool is = std::is_same_v<T, U>;
  static constexpr cudaDataType type = is<opjudge::f16>    ? CUDA_R_16F
                                       : is<opjudge::bf16> ? CUDA_R_16BF
                                       : is<float>         ? CUDA_R_32F
                                       : is<double>        ? CUDA_R_64F
                                       : is<opjudge::c64>  ? CUDA_C_32F
                                                           : CUDA_C_64F;

  reference::Cublas cublas_{CUBLAS_POINTER_MODE_HOST};
};

template <>
class GemmAlgorithm<opjudge::fp8> {
 public:
  void gemm(const opjudge::fp8* a, const opjudge::fp8* b, opjudge::bf16* c, int m, int n, int k) {
    if (!product_ || !product_->has_shape(m, n, k)) product_.emplace(cublas_.get(), m, n, k);
    product_->run(a, b, c, workspace_.data());
  }

  static const char* getImplementationStatus() { return "DEFAULT_REF_IMPL"; }

 private:
  reference::Cublas cublas_{CUBLAS_POINTER_MODE_HOST};
  reference::DeviceArray<std::byte> workspace_{reference::Fp8Product::workspace_bytes};
  std::optional<reference::Fp8Product> product_;
};
