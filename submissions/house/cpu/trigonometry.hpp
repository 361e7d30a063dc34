// The sines and cosines of a vector, with no branch below 2^20.
#pragma once

#include <bit>

#include "vectors.hpp"

namespace house {

struct SinesAndCosines {
  Floats sines, cosines;
};

constexpr float kRounder = 0x1.8p23F;  // adding it leaves the nearest integer in the low bits

constexpr std::int32_t kFar = std::bit_cast<std::int32_t>(0x1p20F);

// As integers, magnitudes keep their order, and NaN is above them all.
inline Vector<std::int32_t> magnitude(Floats x) { return reinterpret_cast<Vector<std::int32_t>>(x) & 0x7fffffff; }

// Negated where `number` is odd.
inline Floats with_sign(Floats value, Words number) {
  return reinterpret_cast<Floats>(reinterpret_cast<Words>(value) ^ number << 31U);
}

[[gnu::noinline, gnu::cold]] inline SinesAndCosines by_the_library(Floats x) {
  SinesAndCosines both{};
  for (std::size_t lane = 0; lane < kLanes; ++lane) {
    both.sines[lane] = std::sin(x[lane]);
    both.cosines[lane] = std::cos(x[lane]);
  }
  return both;
}

// x less that many quarter turns. The difference can be 2^-28 where x is 2^20, so pi / 2 takes three floats.
inline Floats less_quarters(Floats x, Floats quarters) {
#if defined(__FP_FAST_FMAF) || defined(__FMA__)
  return fused(quarters, 0x1.ee59dap-50F, fused(quarters, 0x1.777a5cp-25F, fused(quarters, -0x1.921fb6p0F, x)));
#else
  // The first part has 33 bits, so its product is exact in a double.
  for (std::size_t lane = 0; lane < kLanes; ++lane)
    x[lane] =
        static_cast<float>(x[lane] - quarters[lane] * 0x1.921fb544p0 - quarters[lane] * 0x1.0b4611a626331p-34);
  return x;
#endif
}

[[gnu::always_inline]] inline SinesAndCosines sines_and_cosines(Floats x) {
  if (!all(magnitude(x) < kFar)) return by_the_library(x);
  const Floats shifted = x * 0x1.45f306p-1F + kRounder;
  const Floats r = less_quarters(x, shifted - kRounder);

  // This near zero, Taylor's series are exact to a float from these terms on.
  const Floats z = r * r;
  const Floats sine = r + r * z * (-1.0F / 6 + z * (1.0F / 120 + z * (-1.0F / 5040 + z * (1.0F / 362880))));
  const Floats cosine = 1 + z * (-0.5F + z * (1.0F / 24 + z * (-1.0F / 720 + z * (1.0F / 40320))));

  // Each quarter turn makes (sine, cosine) into (cosine, -sine).
  const auto quadrant = reinterpret_cast<Words>(shifted);
  const auto odd = reinterpret_cast<Vector<std::int32_t>>(quadrant << 31U) < 0;
  return {with_sign(odd ? cosine : sine, quadrant >> 1U), with_sign(odd ? sine : cosine, (quadrant + 1) >> 1U)};
}

// Cosines alone take half the arithmetic: each is a sine, up to its sign, of the distance to the nearest odd number
// of quarter turns. Every step waits for the one before, so it is taken on several vectors at once.
template <std::size_t kCount>
[[gnu::always_inline]] inline void take_cosines(Floats (&x)[kCount]) {
  const auto each = [](auto step) { unrolled<kCount>(step); };
  auto most = magnitude(x[0]);
  each([&](std::size_t i) { most = most > magnitude(x[i]) ? most : magnitude(x[i]); });
  if (!all(most < kFar)) return each([&](std::size_t i) { x[i] = by_the_library(x[i]).cosines; });
  Floats z[kCount];
  Floats series[kCount];
  each([&](std::size_t i) { z[i] = (x[i] * 0x1.45f306p-2F + 0.5F) + kRounder; });
  each([&](std::size_t i) {
    x[i] = with_sign(less_quarters(x[i], 2 * (z[i] - kRounder) - 1), reinterpret_cast<Words>(z[i]));
  });
  // Fitted for the least relative error within 1.68 of zero, which is as far as the rounding above can leave x.
  each([&](std::size_t i) { z[i] = x[i] * x[i]; });
  each([&](std::size_t i) { series[i] = -1.97997262e-04F + z[i] * 2.58427542e-06F; });
  each([&](std::size_t i) { series[i] = 8.33293050e-03F + z[i] * series[i]; });
  each([&](std::size_t i) { series[i] = -1.66666543e-01F + z[i] * series[i]; });
  each([&](std::size_t i) { x[i] += x[i] * z[i] * series[i]; });
}

}  // namespace house
