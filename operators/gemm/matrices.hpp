// GEMM's datasets.
#pragma once

#include <cmath>

#include "operators/gemm/elements.hpp"

namespace opjudge::gemm {

// One operand, as real parts. A line is a row of a or a column of b: k elements that meet in a sum.
struct Operand {
  bool is_b;
  std::size_t lines, k, parts;
  bool lines_are_rows = !is_b;  // in memory

  OPJUDGE_HD std::size_t size() const { return lines * k * parts; }
  OPJUDGE_HD std::size_t index(std::size_t line, std::size_t depth) const {
    return (lines_are_rows ? line * k + depth : depth * lines + line) * parts;
  }
  OPJUDGE_HD std::size_t line_of(std::size_t i) const { return lines_are_rows ? i / parts / k : i / parts % lines; }
  OPJUDGE_HD std::size_t depth_of(std::size_t i) const {
    return lines_are_rows ? i / parts % k : i / parts / lines;
  }
};

// A random word as a number within ±1, times one with a full mantissa, or a double would hold only 32 bits.
OPJUDGE_HD inline double full_unit(std::uint32_t word) {
  return static_cast<std::int32_t>(word) * 0x1.fff5d3c2a9b17p-32;
}

// The one that every back end narrows to the same bits.
inline double portable_nan() { return bits_as<double>(0x7fffffffffffffffULL); }

// Magnitudes of 1 to 3, and zeros where k is so long that a partial sum could pass 2^24. In the wider types each
// line has one number of 12 bits, at an even depth in a and an odd one in b, so that two never meet.
template <class Real>
void fill_integers(Real* out, Operand operand, Random random) {
  const std::size_t stratum = ((operand.k - 1) >> 19U) + 1;
  generate(out, operand.size(), random, [=] OPJUDGE_HD(std::size_t i, std::uint32_t word) {
    const std::size_t depth = operand.depth_of(i);
    const std::size_t large_at = (operand.line_of(i) * 14 % operand.k & ~std::size_t{1}) + (operand.is_b ? 1 : 0);
    const bool large = sizeof(Real) > 2 && depth == large_at;
    const bool nonzero = large || (operand.k - 1 - depth) % stratum == 0;
    const double magnitude = large ? 2049 + 2 * below(word, 1024) : 1 + below(word, 3);
    return narrow<Real>(!nonzero ? 0 : (word & 1U) != 0 ? magnitude : -magnitude);
  });
}

// fp8 has none, and libraries disagree on what an infinite complex number times another is.
template <class Real>
bool takes_infinities(Operand operand) {
  return !is_fp8<Real> && operand.parts == 1;
}

// Rows of a that hold an infinity, both infinities, a NaN, only zeros or only tiny numbers, among ordinary ones.
// Where infinities are not taken, those rows get NaN instead.
template <class Real>
void fill_special_rows(Real* out, Operand a, Random random) {
  const Words drawn = random.fork(0).block(0);
  const std::size_t first = below(drawn.y, a.k);
  const std::size_t second = below(drawn.z, a.k);
  const double nan = portable_nan();
  const double above = takes_infinities<Real>(a) ? HUGE_VAL : nan;
  const double beneath = takes_infinities<Real>(a) ? -HUGE_VAL : nan;
  const double tiny = is_fp8<Real> ? 0x1p-6 : 0x1p-14;
  generate(out, a.size(), random, [=] OPJUDGE_HD(std::size_t i, std::uint32_t word) {
    const std::size_t kind = (a.line_of(i) + drawn.x) % 8;
    const std::size_t depth = a.depth_of(i);
    double value = signed_unit(word) * (kind == 3 ? 0 : kind == 4 ? tiny : 1);
    if (kind == 1 && depth == second) value = beneath;
    if (kind <= 2 && depth == first) value = kind == 2 ? nan : above;
    return narrow<Real>(value);
  });
}

template <class Real>
void fill_operand(Real* out, Operand operand, const Trial& trial) {
  const Random random = trial.random.fork(operand.is_b ? 1 : 0);
  const OwnData own = trial.own_data;
  if (own.values != nullptr) {
    generate(out, operand.size(), random,
             [=] OPJUDGE_HD(std::size_t, std::uint32_t word) { return narrow<Real>(own.draw(word)); });
  } else if (trial.subject.dataset == "integers") {
    fill_integers(out, operand, random);
  } else if (trial.subject.dataset == "special" && !operand.is_b) {
    fill_special_rows(out, operand, random);
  } else {
    generate(out, operand.size(), random,
             [] OPJUDGE_HD(std::size_t, std::uint32_t word) { return narrow<Real>(full_unit(word)); });
  }
}

}  // namespace opjudge::gemm
