// The matrix product on an NVIDIA GPU. It is a library of its own so that only a plug-in that needs cuBLAS loads
// it.
#include <cublas_v2.h>

#include <array>
#include <opjudge/product.hpp>

#include "base/errors.hpp"
#include "harness/backends/device.hpp"

namespace opjudge {
namespace {

void check(cublasStatus_t status) {
  if (status == CUBLAS_STATUS_SUCCESS) return;
  const std::string message = std::string("cuBLAS reported \"") + cublasGetStatusString(status) + "\" in a check";
  if (status == CUBLAS_STATUS_ALLOC_FAILED) throw OutOfMemory(message);
  throw device::Fault(message);
}

}  // namespace

void matrix_product(const double* a, const double* b, double* c, ProductShape shape) {
  static cublasHandle_t handle = nullptr;
  if (handle == nullptr) check(cublasCreate(&handle));
  const auto m = static_cast<int>(shape.m);
  const auto n = static_cast<int>(shape.n);
  const auto k = static_cast<int>(shape.k);
  alignas(16) const std::array<double, 2> one{1, 0};
  alignas(16) const std::array<double, 2> zero{};
  const cudaDataType type = shape.complex ? CUDA_C_64F : CUDA_R_64F;
  // cuBLAS is column-major, where the same memory holds the transposes: c' = b' a'.
  check(cublasGemmEx(handle, CUBLAS_OP_N, CUBLAS_OP_N, n, m, k, one.data(), b, type, n, a, type, k, zero.data(), c,
                     type, n, CUBLAS_COMPUTE_64F, CUBLAS_GEMM_DEFAULT));
}

}  // namespace opjudge
