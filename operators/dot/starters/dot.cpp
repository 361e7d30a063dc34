// Right and slow: a plain loop.
template <class T>
class DotAlgorithm {
 public:
  void dot(const T* a, const T* b, T* out, int n) {
    T total = 0;
    for (int i = 0; i < n; ++i) total += a[i] * b[i];
    *out = total;
  }
};
