// Reduces its argument in float, as the fast intrinsics do.
#include <cmath>

template <class T>
struct SinCosAlgorithm {
  void sincos(const T* in, T* sin_out, T* cos_out, int n) {
    for (long i = 0; i < n; ++i) {
      const float x = in[i] - 6.2831853F * std::nearbyint(in[i] / 6.2831853F);
      sin_out[i] = std::sin(x), cos_out[i] = std::cos(x);
    }
  }
};
