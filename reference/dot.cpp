// The default dot product on the CPU: OpenBLAS.
#include <cblas.h>

template <class T>
class DotAlgorithm {
 public:
  void dot(const T* a, const T* b, T* out, int n) { *out = cblas_sdot(n, a, 1, b, 1); }

  static const char* getImplementationStatus() { return "DEFAULT_REF_IMPL"; }
};
