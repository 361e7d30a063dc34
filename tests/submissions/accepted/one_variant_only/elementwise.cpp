// Implements add alone.

template <class T>
struct ElementwiseAlgorithm {
  void add(const T* a, const T* b, T* out, int n) {
    for (long i = 0; i < n; ++i) {
      out[i] = a[i] + b[i];
    }
  }
};
