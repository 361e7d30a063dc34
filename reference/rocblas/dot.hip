// The default dot product on HIP: rocBLAS.
#include "handle.hpp"

template <class T>
class DotAlgorithm {
 public:
  void dot(const T* a, const T* b, T* out, int n) {
    reference::check(rocblas_sdot(rocblas_.get(), n, a, 1, b, 1, out));
  }

  static const char* getImplementationStatus() { return "DEFAULT_REF_IMPL"; }

 private:
  reference::Rocblas rocblas_{rocblas_pointer_mode_device};
};
