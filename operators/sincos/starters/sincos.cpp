// Right and slow: a plain loop.
#include <cmath>

template <class T>
class SinCosAlgorithm {
 public:
  void sincos(const T* in, T* sin_out, T* cos_out, int n) {
    for (int i = 0; i < n; ++i) {
      sin_out[i] = std::sin(in[i]);
      cos_out[i] = std::cos(in[i]);
    }
  }
};
