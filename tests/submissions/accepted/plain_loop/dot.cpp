// A plain sequential loop.

template <class T>
struct DotAlgorithm {
  void dot(const T* a, const T* b, T* out, int n) {
    float total = 0;
    for (int j = 0; j < n; ++j) total += a[j] * b[j];
    *out = total;
  }
};
