// Right and slow: plain loops.
#include <cmath>

template <class T>
class ElementwiseAlgorithm {
 public:
  void add(const T* a, const T* b, T* out, int n) {
    for (int i = 0; i < n; ++i) out[i] = a[i] + b[i];
  }
  void multiply(const T* a, const T* b, T* out, int n) {
    for (int i = 0; i < n; ++i) out[i] = a[i] * b[i];
  }
  void cos(const T* a, T* out, int n) {
    for (int i = 0; i < n; ++i) out[i] = std::cos(a[i]);
  }
  void add_inplace(T* a, const T* b, int n) {
    for (int i = 0; i < n; ++i) a[i] += b[i];
  }
  void add_scalar(const T* a, T scalar, T* out, int n) {
    for (int i = 0; i < n; ++i) out[i] = a[i] + scalar;
  }
};
