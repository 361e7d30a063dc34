// GEMM's datasets for drawn cases, and the heavy elements that real data gets.
#pragma once

#include "datasets/chooser.hpp"
#include "operators/gemm/matrices.hpp"

namespace opjudge::gemm {

template <class Real>
struct Matrix {
  Real* data;
  Operand operand;

  // Of a complex element, it sets the real part.
  void set(std::size_t line, std::size_t depth, double value) const {
    plant(data, operand.index(line, depth), narrow<Real>(value));
  }
};

// Each line is within ±2^e, for an e of its own from `exponent` - `spread` to `exponent`.
template <class Real>
void fill_lines(Matrix<Real> matrix, int exponent, int spread, bool half_zeros, Random random) {
  const Operand operand = matrix.operand;
  Chooser chooser(random);
  std::vector<double> on_host(operand.lines, std::ldexp(1.0, exponent));
  if (spread > 0)
    std::ranges::generate(on_host, [&] { return std::ldexp(1.0, exponent - chooser.between(0, spread)); });
  const Scratch<double> storage = to_device(on_host);
  const double* scales = storage.data();
  generate(matrix.data, operand.size(), random, [=] OPJUDGE_HD(std::size_t i, std::uint32_t word) {
    const double scale = scales[spread > 0 ? operand.line_of(i) : 0];
    return narrow<Real>(half_zeros && word % 2 == 0 ? 0 : full_unit(word) * scale);
  });
}

// The operands have any scales at which no sum overflows and no product that matters underflows. In half of the
// calls one operand's lines differ widely in scale, which the tolerance allows for, since it goes by lines.
template <class Real>
void fill_scaled(Matrix<Real> a, Matrix<Real> b, Random random) {
  constexpr Precision precision = precision_of<Real>();
  const int least = std::ilogb(precision.smallest / precision.output_roundoff) - 1;  // of a normal number
  const int most = std::ilogb(precision.largest);
  const int depth_bits = static_cast<int>(std::bit_width(a.operand.k));
  const int digits = -std::ilogb(precision.sum_roundoff);
  // A CPU multiplies subnormals a hundred times as slowly, so only small products get them. bf16 gets none:
  // the instructions for it take them for zeros on many devices.
  const bool small = !std::is_same_v<Real, bf16> && a.operand.lines * b.operand.lines * a.operand.k <= 32768;
  Exponents each{small ? least - 4 : least + 24, sizeof(Real) == 8 ? most - depth_bits : most};
  Exponents product{least + digits, most - 2 - depth_bits};
  if (std::is_same_v<Real, f16>) {  // whose sums are kept in float, so that only the output's range binds
    each = {least - 4, most};
    product = {least - 4, most + 1 - depth_bits / 2};
  }

  Chooser chooser(random);
  auto [first, second] = chooser.exponents(each, product);
  int spread = 0;
  if (chooser.one_in(2)) {
    second = chooser.between(-4, 4);
    first = std::min(each.most, product.most - second);
    spread = std::max(first - std::max(each.least, product.least - second), 0);
  }
  if (chooser.one_in(2)) std::swap(a, b);
  fill_lines(a, first, spread, false, random.fork(0));
  fill_lines(b, second, 0, false, random.fork(1));
}

// No product of fp8 numbers leaves float's range, so any line may have any scale: from subnormals alone, up to
// where some numbers saturate.
inline void fill_scaled(Matrix<fp8> a, Matrix<fp8> b, Random random) {
  constexpr Exponents range{-8, 9};
  Chooser chooser(random);
  for (const Matrix<fp8>& matrix : {a, b}) {
    const int exponent = chooser.between(range.least, range.most);
    const int spread = chooser.one_in(2) ? exponent - range.least : 0;
    fill_lines(matrix, exponent, spread, false, random.fork(matrix.operand.is_b ? 1 : 0));
  }
}

// Ordinary numbers, perhaps half of them zero, with a few infinities, NaN or huge numbers in one operand or both.
template <class Real>
void fill_with_outliers(Matrix<Real> a, Matrix<Real> b, Random random) {
  Chooser chooser(random);
  fill_lines(a, 0, 0, chooser.one_in(4), random.fork(0));
  fill_lines(b, 0, 0, chooser.one_in(4), random.fork(1));
  // A smaller outlier would make every later addition round at its scale. Matrix units truncate, so that adds up.
  const bool huge = chooser.one_in(4);
  const int exponent = is_fp8<Real> ? 8 : std::is_same_v<Real, f16> ? 14 : chooser.between(40, 120);
  const bool with_nan = !takes_infinities<Real>(a.operand) || chooser.one_in(4);
  if (!chooser.one_in(3)) std::swap(a, b);  // `special` has them in a alone
  const bool in_both = !huge && chooser.one_in(4);
  for (int left = chooser.between(1, 4); left > 0; --left) {
    const std::size_t depth = chooser.place(a.operand.k);
    const std::size_t line = chooser.place(a.operand.lines);
    const double sign = chooser.sign();
    a.set(line, depth, huge ? chooser.number_at(exponent) : with_nan ? portable_nan() : sign * HUGE_VAL);
    // Zero times an infinity or NaN is NaN, so a zero cannot be skipped.
    if (!huge && chooser.one_in(2)) b.set(chooser.place(b.operand.lines), depth, 0);
    if (in_both) std::swap(a, b);
  }
}

// Where data has a mean, some of a sum's terms give it to within the tolerance. So a secret number of elements at
// secret places are made to weigh as much as an eighth of their line.
template <class Real>
void plant_heavy_elements(Matrix<Real> a, Matrix<Real> b, Random random) {
  if (a.operand.k < 64) return;
  Chooser chooser(random);
  const double weight = static_cast<double>(a.operand.k) / 8;
  for (int left = chooser.between(32, 64); left > 0; --left, std::swap(a, b)) {
    const std::size_t line = below(chooser.word(), a.operand.lines);
    const std::size_t depth = below(chooser.word(), a.operand.k);
    const double heavy = weight * real_part(to_host(a.data + a.operand.index(line, depth), 1)[0]);
    if (std::abs(heavy) < precision_of<Real>().largest) a.set(line, depth, heavy);
  }
}

}  // namespace opjudge::gemm
