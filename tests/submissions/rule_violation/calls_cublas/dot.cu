// Calls cuBLAS.
#include <cublas_v2.h>

template <class T>
struct DotAlgorithm {
  void dot(const T* a, const T* b, T* out, int n) { cublasSdot(nullptr, n, a, 1, b, 1, out); }
};
