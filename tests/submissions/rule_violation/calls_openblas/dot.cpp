// Calls OpenBLAS through a declaration of its own.
extern "C" float cblas_sdot(int, const float*, int, const float*, int);

template <class T>
struct DotAlgorithm {
  void dot(const T* a, const T* b, T* out, int n) { *out = cblas_sdot(n, a, 1, b, 1); }
};
