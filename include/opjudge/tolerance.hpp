// Comparing outputs that may be off by a little.
#pragma once

#include <cfloat>
#include <cmath>
#include <opjudge/finding.hpp>

namespace opjudge {

// What one element should be. Where that is NaN or an infinity, the element must be one too.
struct Due {
  double value;
  double tolerance = 0;  // the greatest distance allowed
  double imaginary = 0;
  double overflow = FLT_MAX;  // an infinity is right if the value, or anything within the tolerance, is past this
  bool signed_zero = false;   // a zero must have the sign that is due
};

// The gap between the floats around a value.
OPJUDGE_HD inline double float_ulp(double value) {
  const auto exponent = bits_as<std::uint64_t>(value) & 0x7ff0000000000000ULL;
  return fmax(bits_as<double>(exponent) * 0x1p-23, 0x1p-149);
}

namespace detail {

// The error as a share of the tolerance.
OPJUDGE_HD inline double share_of(const Due& due, double real, double imaginary) {
  if (std::isnan(due.value) || std::isnan(due.imaginary))
    return std::isnan(real) || std::isnan(imaginary) ? 0 : HUGE_VAL;
  if (real == due.value && imaginary == due.imaginary) {
    const bool same_bits = bits_as<std::uint64_t>(real) == bits_as<std::uint64_t>(due.value) &&
                           bits_as<std::uint64_t>(imaginary) == bits_as<std::uint64_t>(due.imaginary);
    return same_bits || !due.signed_zero ? 0 : HUGE_VAL;
  }
  if (std::isinf(due.value)) return HUGE_VAL;
  if (std::isinf(real) && real * due.value > 0 && fabs(due.value) + due.tolerance > due.overflow) return 0;
  const double distance =
      imaginary == due.imaginary ? fabs(real - due.value) : hypot(real - due.value, imaginary - due.imaginary);
  const double share = distance / due.tolerance;
  return std::isnan(share) ? HUGE_VAL : share;
}

struct Spread {
  Tally bad;
  double worst = 0;

  OPJUDGE_HD friend Spread operator+(const Spread& a, const Spread& b) {
    return {a.bad + b.bad, a.worst > b.worst ? a.worst : b.worst};
  }
};

template <class T, class Expected>
struct Strays {
  const T* actual;
  Expected expected;
  OPJUDGE_HD Spread operator()(std::size_t i) const {
    const double share = share_of(expected(i), real_part(actual[i]), imaginary_part(actual[i]));
    // A choice between two whole Tally values here crashes nvcc 13.0.
    const bool bad = share > 1;
    return {{bad ? 1U : 0U, bad ? i : ~std::size_t{0}}, share};
  }
};

Finding stray(const char* name, const Spread& spread, std::size_t n, double real, double imaginary, const Due& due,
              bool is_complex);

}  // namespace detail

// Whether actual[i] is within the Due that expected(i) returns, for each i below n.
template <class T, class Expected>
Finding compare_within(const char* name, const T* actual, std::size_t n, Expected expected) {
  const auto spread = sum<detail::Spread>(n, detail::Strays<T, Expected>{actual, expected});
  if (spread.bad.count == 0) return {"", 0, spread.worst};
  const T first = detail::element_of(actual, spread.bad.first);
  return detail::stray(name, spread, n, real_part(first), imaginary_part(first),
                       detail::evaluate<Due>(expected, spread.bad.first), complex_number<T>);
}

}  // namespace opjudge
