// A right sincos to mutate: tiles that choose a method by their largest angle, and a tail.
constexpr int kTile = 256;
constexpr float kTiny = 1e-4F;
constexpr float kTame = 1e6F;
constexpr double kTwoOverPi = 0.6366197723675814;
constexpr double kHalfPiHigh = 1.5707963267948966;
constexpr double kHalfPiLow = 6.123233995736766e-17;

inline void by_polynomial(double x, float* sine, float* cosine) {
  constexpr double kSine[] = {-1.0 / 6, 1.0 / 120, -1.0 / 5040, 1.0 / 362880};
  constexpr double kCosine[] = {-1.0 / 2, 1.0 / 24, -1.0 / 720, 1.0 / 40320};
  const double turns = __builtin_rint(x * kTwoOverPi);
  const double r = __builtin_fma(-turns, kHalfPiLow, __builtin_fma(-turns, kHalfPiHigh, x));
  const double z = r * r;
  const double s = r + r * z * (kSine[0] + z * (kSine[1] + z * (kSine[2] + z * kSine[3])));
  const double c = 1 + z * (kCosine[0] + z * (kCosine[1] + z * (kCosine[2] + z * kCosine[3])));
  const int quadrant = static_cast<int>(turns) & 3;
  const bool swapped = quadrant % 2 == 1;
  *sine = static_cast<float>((quadrant >= 2 ? -1 : 1) * (swapped ? c : s));
  *cosine = static_cast<float>((quadrant == 1 || quadrant == 2 ? -1 : 1) * (swapped ? s : c));
}

inline void by_library(float x, float* sine, float* cosine) {
  *sine = __builtin_sinf(x);
  *cosine = __builtin_cosf(x);
}

inline void one_tile(const float* x, float* sines, float* cosines) {
  int tiny = 0;
  int tame = 0;
  for (int i = 0; i < kTile; ++i) {
    const float size = __builtin_fabsf(x[i]);
    if (size < kTiny) ++tiny;
    if (size < kTame) ++tame;
  }
  for (int i = 0; i < kTile; ++i) {
    if (tiny == kTile) {
      sines[i] = x[i];
      cosines[i] = 1;
    } else if (tame == kTile) {
      by_polynomial(x[i], sines + i, cosines + i);
    } else {
      by_library(x[i], sines + i, cosines + i);
    }
  }
}

template <class T>
struct SinCosAlgorithm {
  void sincos(const T* x, T* sines, T* cosines, int n) {
    int i = 0;
    for (; i + kTile <= n; i += kTile) one_tile(x + i, sines + i, cosines + i);
    for (; i < n; ++i) by_library(x[i], sines + i, cosines + i);
  }
};
