// A rocBLAS handle.
#pragma once

#include <hip/hip_runtime.h>
#include <rocblas/rocblas.h>

#include <stdexcept>
#include <string>

namespace reference {

inline void check(rocblas_status status) {
  if (status != rocblas_status_success)
    throw std::runtime_error(std::string("rocBLAS: ") + rocblas_status_to_string(status));
}

class Rocblas {
 public:
  explicit Rocblas(rocblas_pointer_mode scalars) {
    check(rocblas_create_handle(&handle_));
    check(rocblas_set_pointer_mode(handle_, scalars));
  }
  Rocblas(const Rocblas&) = delete;
  Rocblas& operator=(const Rocblas&) = delete;
  ~Rocblas() { rocblas_destroy_handle(handle_); }

  rocblas_handle get() const { return handle_; }

 private:
  rocblas_handle handle_ = nullptr;
};

}  // namespace reference
