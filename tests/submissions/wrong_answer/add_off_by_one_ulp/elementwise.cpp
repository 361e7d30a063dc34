// Is one unit off in the last place of its last element.
#include <cmath>

template <class T>
struct ElementwiseAlgorithm {
  void add(const T* a, const T* b, T* out, int n) {
    for (long i = 0; i < n; ++i) {
      out[i] = i + 1 < n ? a[i] + b[i] : nextafterf(a[i] + b[i], 0);
    }
  }
};
