// A right sincos to mutate: two elements a thread and a tail, with a polynomial for a warp of tame angles.
constexpr int kThreads = 256;
constexpr float kTame = 1e6F;
constexpr double kTwoOverPi = 0.6366197723675814;
constexpr double kHalfPiHigh = 1.5707963267948966;
constexpr double kHalfPiLow = 6.123233995736766e-17;

__device__ void by_polynomial(double x, float* sine, float* cosine) {
  constexpr double kSine[] = {-1.0 / 6, 1.0 / 120, -1.0 / 5040, 1.0 / 362880};
  constexpr double kCosine[] = {-1.0 / 2, 1.0 / 24, -1.0 / 720, 1.0 / 40320};
  const double turns = rint(x * kTwoOverPi);
  const double r = fma(-turns, kHalfPiLow, fma(-turns, kHalfPiHigh, x));
  const double z = r * r;
  const double s = r + r * z * (kSine[0] + z * (kSine[1] + z * (kSine[2] + z * kSine[3])));
  const double c = 1 + z * (kCosine[0] + z * (kCosine[1] + z * (kCosine[2] + z * kCosine[3])));
  const int quadrant = static_cast<int>(turns) & 3;
  const bool swapped = quadrant % 2 == 1;
  *sine = static_cast<float>((quadrant >= 2 ? -1 : 1) * (swapped ? c : s));
  *cosine = static_cast<float>((quadrant == 1 || quadrant == 2 ? -1 : 1) * (swapped ? s : c));
}

__global__ void pairs(const float* x, float* sines, float* cosines, int n) {
  const unsigned i = 2 * (blockIdx.x * kThreads + threadIdx.x);
  const float2 two = i + 1 < n ? *reinterpret_cast<const float2*>(x + i) : float2{};
  const bool tame = __all_sync(~0U, fabsf(two.x) < kTame && fabsf(two.y) < kTame);
  if (i + 1 < n && tame) {
    by_polynomial(two.x, sines + i, cosines + i);
    by_polynomial(two.y, sines + i + 1, cosines + i + 1);
  } else {
    for (unsigned j = i; j < i + 2 && j < n; ++j) sincosf(x[j], sines + j, cosines + j);
  }
}

template <class T>
struct SinCosAlgorithm {
  void sincos(const T* x, T* sines, T* cosines, int n) {
    pairs<<<(n + 2 * kThreads - 1) / (2 * kThreads), kThreads>>>(x, sines, cosines, n);
  }
};
