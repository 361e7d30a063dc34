// A cuBLAS handle that takes no shortcut with precision.
#pragma once

#include <cublas_v2.h>

#include <stdexcept>
#include <string>

namespace reference {

inline void check(cublasStatus_t status) {
  if (status != CUBLAS_STATUS_SUCCESS)
    throw std::runtime_error(std::string("cuBLAS: ") + cublasGetStatusString(status));
}

class Cublas {
 public:
  explicit Cublas(cublasPointerMode_t scalars) {
    check(cublasCreate(&handle_));
    check(cublasSetPointerMode(handle_, scalars));
    // No TF32, and no partial sums in the output's type where a product is split along k.
    check(cublasSetMathMode(handle_, CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION));
  }
  Cublas(const Cublas&) = delete;
  Cublas& operator=(const Cublas&) = delete;
  ~Cublas() { cublasDestroy(handle_); }

  cublasHandle_t get() const { return handle_; }

 private:
  cublasHandle_t handle_ = nullptr;
};

}  // namespace reference
