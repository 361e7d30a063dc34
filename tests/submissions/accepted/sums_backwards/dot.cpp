// Sums from the last term to the first.

template <class T>
struct DotAlgorithm {
  void dot(const T* a, const T* b, T* out, int n) {
    float total = 0;
    for (int j = n; j-- > 0;) total += a[j] * b[j];
    *out = total + 0;
  }
};
