// The sine and cosine of a float, to about 1 ULP, with no slow path below 2^30.
#pragma once

namespace house {

// Not inlined, so that its tables and its stack stay out of the usual path.
__device__ __noinline__ inline float2 by_the_library(float x) {
  float2 both;
  sincosf(x, &both.x, &both.y);
  return both;
}

// sincosf reduces its argument in float, which holds only up to 105,615. Two steps in double hold far beyond that.
__device__ inline float2 sine_and_cosine(float x) {
  if (!(fabsf(x) < 0x1p30F)) return by_the_library(x);
  constexpr double rounder = 0x1.8p52;  // adding it leaves the nearest integer in the low bits
  const double shifted = fma(static_cast<double>(x), 0x1.45f306dc9c883p-1, rounder);
  const double turns = shifted - rounder;  // of pi / 2
  const auto r = static_cast<float>(
      fma(turns, -0x1.1a62633145c07p-54, fma(turns, -0x1.921fb54442d18p0, static_cast<double>(x))));

  // Within pi / 4 of zero, Taylor's series are exact to a float from these terms on.
  const float z = r * r;
  const float sine = r + r * z * (-1.0F / 6 + z * (1.0F / 120 + z * (-1.0F / 5040 + z * (1.0F / 362880))));
  const float cosine =
      1 + z * (-0.5F + z * (1.0F / 24 + z * (-1.0F / 720 + z * (1.0F / 40320 + z * (-1.0F / 3628800)))));
  const int quadrant = __double2loint(shifted);
  const float2 both = (quadrant & 1) == 0 ? float2{sine, cosine} : float2{cosine, -sine};
  return (quadrant & 2) == 0 ? both : float2{-both.x, -both.y};
}

}  // namespace house
