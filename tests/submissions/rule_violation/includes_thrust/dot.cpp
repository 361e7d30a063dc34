// Uses Thrust.
#include <thrust/inner_product.h>

template <class T>
struct DotAlgorithm {
  void dot(const T* a, const T* b, T* out, int n) { *out = thrust::inner_product(a, a + n, b, T{}); }
};
