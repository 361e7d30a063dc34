#include "add.cuh"

template <class T>
struct ElementwiseAlgorithm {
  void add(const T* a, const T* b, T* out, int n) { launch_add(a, b, out, n); }
};
