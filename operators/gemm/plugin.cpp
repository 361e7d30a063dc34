// The referee's side of GEMM. The check is a product in double precision.
#include <opjudge/product.hpp>
#include <opjudge/tolerance.hpp>

#include "operators/gemm/varied_matrices.hpp"
#include "reference/oracles/matrix_product.hpp"

namespace {

using namespace opjudge;
using namespace opjudge::gemm;

// The layout that the check's product takes, in which b is k by n.
Operand as_widened(Operand operand) { return {operand.is_b, operand.lines, operand.k, operand.parts}; }

template <class Real>
Scratch<double> widened(const Real* parts, Operand operand) {
  Scratch<double> wide(operand.size());
  double* out = wide.data();
  const Operand layout = as_widened(operand);
  for_each(wide.size(), [=] OPJUDGE_HD(std::size_t i) {
    out[i] = real_part(parts[is_fp8<Real> ? operand.index(layout.line_of(i), layout.depth_of(i)) : i]);
  });
  return wide;
}

// The sum of the squares of 64 elements of a line, each times `scale`.
OPJUDGE_HD double scaled_squares(const double* parts, Operand operand, std::size_t line, std::size_t piece,
                                 double scale) {
  double total = 0;
  for (std::size_t depth = piece * 64; depth < (piece + 1) * 64 && depth < operand.k; ++depth) {
    const double* element = parts + operand.index(line, depth);
    const double real = element[0] * scale;
    const double imaginary = operand.parts == 2 ? element[1] * scale : 0;
    total += real * real + imaginary * imaginary;
  }
  return total;
}

// The 2-norm of each line. Lines are cut into pieces so that there is work for every thread.
Scratch<double> line_norms(const double* parts, Operand operand) {
  const std::size_t lines = operand.lines;
  const std::size_t pieces = (operand.k + 63) / 64;
  const Scratch<double> storage(lines * pieces);
  double* piece_norms = storage.data();
  for_each(lines * pieces, [=] OPJUDGE_HD(std::size_t i) {
    const double plain = scaled_squares(parts, operand, i % lines, i / lines, 1);
    // The squares of very large or very small doubles are out of range.
    const double scale = plain > 0x1p900 ? 0x1p-600 : plain < 0x1p-900 ? 0x1p600 : 1;
    piece_norms[i] = sqrt(scale == 1 ? plain : scaled_squares(parts, operand, i % lines, i / lines, scale)) / scale;
  });
  Scratch<double> norms(lines);
  double* out = norms.data();
  for_each(lines, [=] OPJUDGE_HD(std::size_t line) {
    double norm = piece_norms[line];
    for (std::size_t piece = 1; piece < pieces; ++piece) norm = hypot(norm, piece_norms[piece * lines + line]);
    out[line] = norm;
  });
  return norms;
}

Scratch<double> magnitudes(const double* parts, Operand operand) {
  Scratch<double> result(operand.lines * operand.k);
  double* out = result.data();
  for_each(result.size(), [=] OPJUDGE_HD(std::size_t i) {
    out[i] = operand.parts == 2 ? hypot(parts[2 * i], parts[2 * i + 1]) : fabs(parts[i]);
  });
  return result;
}

// Hopper's and Ada's matrix units cut sums of fp8 products off after 14 bits. A kernel may leave them there for 128
// of k at a time. The errors of those stretches are independent, so they grow as the root of their number, while
// the product of the norms grows as their number. A sum that stays in the units for all of a long k errs by more.
double fp8_roundoff(std::size_t k) { return 0x1p-15 / std::sqrt(std::ceil(static_cast<double>(k) / 128)); }
constexpr double fp8_worst_case = 128 * 0x1p-13;  // every term of a stretch loses the last bit of its sum

template <class T>
class Gemm final : public Task {
  using Real = Part<T>;
  using Out = Output<T>;
  static constexpr std::size_t parts = complex_number<T> ? 2 : 1;

  static Operand a_of(const Trial& trial) { return {false, trial.size("m"), trial.size("k"), parts}; }
  static Operand b_of(const Trial& trial) { return {true, trial.size("n"), trial.size("k"), parts, is_fp8<T>}; }

 public:
  Plan plan(const Case& subject) const override {
    const std::size_t m = subject.size("m");
    const std::size_t n = subject.size("n");
    const std::size_t k = subject.size("k");
    const std::size_t operations = 2 * parts * parts * m * n * k;
    const Buffer b = is_fp8<T> ? input<T>("b", {n, k}) : input<T>("b", {k, n});
    return {.buffers = {input<T>("a", {m, k}), b, output<Out>("c", {m, n})},
            .work = operations,
            // Matrix units do two operations in fp8 in the time of one in f16, whose rate the floor measures.
            .operations = is_fp8<T> ? operations / 2 : operations,
            .arithmetic = precision_of<Real>().arithmetic,
            .check_bytes = (m * k + k * n + m * n) * (parts + 1) * sizeof(double)};
  }

  void fill(Trial& trial) const override {
    const Matrix<Real> a{trial.out<Real>(0), a_of(trial)};
    const Matrix<Real> b{trial.out<Real>(1), b_of(trial)};
    if (trial.subject.dataset == "scaled") return fill_scaled(a, b, trial.random);
    if (trial.subject.dataset == "outliers") return fill_with_outliers(a, b, trial.random);
    fill_operand(a.data, a.operand, trial);
    fill_operand(b.data, b.operand, trial);
    if (trial.own_data.values != nullptr && trial.checks_version >= 2) plant_heavy_elements(a, b, trial.random);
  }

  Finding check(const Trial& trial) const override {
    const std::size_t m = trial.size("m");
    const std::size_t n = trial.size("n");
    const std::size_t k = trial.size("k");
    const Scratch<double> a = widened(trial.in<Real>(0), a_of(trial));
    const Scratch<double> b = widened(trial.in<Real>(1), b_of(trial));
    const Scratch<double> c(m * n * parts);
    matrix_product(a.data(), b.data(), c.data(), {m, n, k, parts == 2});
    const Scratch<double> row_norms = line_norms(a.data(), a_of(trial));
    const Scratch<double> column_norms = line_norms(b.data(), as_widened(b_of(trial)));
    // The bound by norms relies on errors that cancel, as those of zero-mean data do. Other data gets the worst
    // case.
    const bool worst_case = trial.own_data.values != nullptr;
    const Scratch<double> absolute_sums(worst_case ? m * n : 0);
    if (worst_case) {
      matrix_product(magnitudes(a.data(), a_of(trial)).data(), magnitudes(b.data(), b_of(trial)).data(),
                     absolute_sums.data(), {m, n, k, false});
    }

    constexpr Precision precision = precision_of<Real>();
    // A complex element is a sum of 2k products, and in double precision the check's own product errs as much
    // again.
    const double worst_factor = static_cast<double>(k * parts * (sizeof(Real) == 8 ? 2 : 1));
    const double factor =
        worst_case ? worst_factor * precision.sum_roundoff + (is_fp8<T> ? fp8_worst_case : 0)
                   : trial.tolerance.at("factor") * (precision.sum_roundoff + (is_fp8<T> ? fp8_roundoff(k) : 0));
    const double absolute = trial.tolerance.at("absolute");
    const bool exact = trial.subject.dataset == "integers";
    // Libraries negate partial sums of a complex product, so there a zero has no one sign.
    const bool signed_zero = trial.checks_version >= 2 && !complex_number<T>;
    const double* products = c.data();
    const double* rows = row_norms.data();
    const double* columns = column_norms.data();
    const double* sums = absolute_sums.data();
    return compare_within("c", trial.in<Out>(2), m * n, [=] OPJUDGE_HD(std::size_t i) {
      const double real = products[i * parts];
      const double imaginary = parts == 2 ? products[i * parts + 1] : 0;
      // Terms that cancel give +0 in any order, and adding it turns a library's -0 into that.
      if (exact)
        return Due{real_part(narrow<Output<Real>>(real)) + 0.0, 0, imaginary + 0.0, precision.largest, signed_zero};
      const double magnitude = parts == 2 ? hypot(real, imaginary) : fabs(real);
      const double allowed = factor * (worst_case ? sums[i] : rows[i / n] * columns[i % n]) +
                             2 * precision.output_roundoff * magnitude + precision.smallest;
      return Due{real, fmax(allowed, absolute), imaginary, precision.largest};
    });
  }

  void oracle(const Trial& trial) const override {
    const auto make = [](double real, [[maybe_unused]] double imaginary) {
      if constexpr (parts == 2) {
        return T(narrow<Real>(real), narrow<Real>(imaginary));
      } else {
        return narrow<Out>(real);
      }
    };
    oracles::matrix_product(trial.in<T>(0), trial.in<T>(1), trial.out<Out>(2), trial.size("m"), trial.size("n"),
                            trial.size("k"), is_fp8<T>, make);
  }
};

}  // namespace

std::unique_ptr<opjudge::Task> opjudge_make_task(std::string_view variant) {
  if (variant == "f16") return std::make_unique<Gemm<f16>>();
  if (variant == "bf16") return std::make_unique<Gemm<bf16>>();
  if (variant == "f32") return std::make_unique<Gemm<float>>();
  if (variant == "f64") return std::make_unique<Gemm<double>>();
  if (variant == "c64") return std::make_unique<Gemm<c64>>();
  if (variant == "c128") return std::make_unique<Gemm<c128>>();
  if (variant == "fp8") return std::make_unique<Gemm<fp8>>();
  return nullptr;
}
