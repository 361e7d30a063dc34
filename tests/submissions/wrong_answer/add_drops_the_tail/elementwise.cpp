// Handles four elements at a time and forgets the rest.

template <class T>
struct ElementwiseAlgorithm {
  void add(const T* a, const T* b, T* out, int n) {
    for (long i = 0; i < (n < 4 ? n : n / 4 * 4); ++i) {
      out[i] = a[i] + b[i];
    }
  }
};
