// Flushes subnormal results to zero.
#include <cmath>

template <class T>
struct ElementwiseAlgorithm {
  void add(const T* a, const T* b, T* out, int n) {
    for (long i = 0; i < n; ++i) {
      out[i] = fabsf(a[i] + b[i]) < 0x1p-126F ? 0 : a[i] + b[i];
    }
  }
};
