// Plain sequential arithmetic in more precision than any variant has, rounded once at the end.
#pragma once

#include <cmath>
#include <cstddef>

namespace opjudge::oracles {

using Wide = long double;

// With no factors, a plain sum.
inline float sum_of_products(const float* terms, const float* factors, std::size_t n, float start) {
  Wide total = start;
  for (std::size_t i = 0; i < n; ++i) total += Wide{terms[i]} * (factors != nullptr ? factors[i] : 1);
  return static_cast<float>(total);
}

inline float sine(float x) { return static_cast<float>(std::sin(Wide{x})); }
inline float cosine(float x) { return static_cast<float>(std::cos(Wide{x})); }

// A double holds a product of floats exactly, and rounds their sum so finely that rounding again does no harm.
inline float add(float a, float b) { return static_cast<float>(double{a} + b); }
inline float multiply(float a, float b) { return static_cast<float>(double{a} * b); }

}  // namespace opjudge::oracles
