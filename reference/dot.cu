// The default dot product on a GPU: cuBLAS.
#include "cublas.cuh"

template <class T>
class DotAlgorithm {
 public:
  void dot(const T* a, const T* b, T* out, int n) {
    reference::check(cublasSdot(cublas_.get(), n, a, 1, b, 1, out));
  }

  static const char* getImplementationStatus() { return "DEFAULT_REF_IMPL"; }

 private:
  reference::Cublas cublas_{CUBLAS_POINTER_MODE_DEVICE};
};
