// The referee's side of GEMM. The check is a product in double precision.
#include <opjudge/product.hpp>
#include <opjudge/tolerance.hpp>

#include "operators/gemm/matrices.hpp"
#include "reference/oracles/matrix_product.hpp"

namespace {

using namespace opjudge;
using namespace opjudge::gemm;

template <class Real>
Scratch<double> widened(const Real* parts, std::size_t size) {
  Scratch<double> wide(size);
  double* out = wide.data();
  for_each(size, [=] OPJUDGE_HD(std::size_t i) { out[i] = real_part(parts[i]); });
  return wide;
}

// The 2-norm of each line. Lines are cut into pieces so that there is work for every thread.
Scratch<double> line_norms(const double* parts, Operand operand) {
  const std::size_t lines = operand.lines;
  const std::size_t pieces = (operand.k + 63) / 64;
  const Scratch<double> storage(lines * pieces);
  double* squares = storage.data();
  for_each(lines * pieces, [=] OPJUDGE_HD(std::size_t i) {
    const std::size_t line = i % lines;
    double total = 0;
    for (std::size_t depth = i / lines * 64; depth < (i / lines + 1) * 64 && depth < operand.k; ++depth) {
      const double* element =
          parts + (operand.is_b ? depth * lines + line : line * operand.k + depth) * operand.parts;
      total += element[0] * element[0] + (operand.parts == 2 ? element[1] * element[1] : 0);
    }
    squares[i] = total;
  });
  Scratch<double> norms(lines);
  double* out = norms.data();
  for_each(lines, [=] OPJUDGE_HD(std::size_t line) {
    double total = 0;
    for (std::size_t piece = 0; piece < pieces; ++piece) total += squares[piece * lines + line];
    out[line] = sqrt(total);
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

template <class T>
class Gemm final : public Task {
  using Real = Part<T>;
  static constexpr std::size_t parts = complex_number<T> ? 2 : 1;

  static Operand a_of(const Trial& trial) { return {false, trial.size("m"), trial.size("k"), parts}; }
  static Operand b_of(const Trial& trial) { return {true, trial.size("n"), trial.size("k"), parts}; }

 public:
  Plan plan(const Case& subject) const override {
    const std::size_t m = subject.size("m");
    const std::size_t n = subject.size("n");
    const std::size_t k = subject.size("k");
    const std::size_t operations = 2 * parts * parts * m * n * k;
    return {.buffers = {input<T>("a", {m, k}), input<T>("b", {k, n}), output<T>("c", {m, n})},
            .work = operations,
            .operations = operations,
            .arithmetic = precision_of<Real>().arithmetic,
            .check_bytes = (m * k + k * n + m * n) * (parts + 1) * sizeof(double)};
  }

  void fill(Trial& trial) const override {
    fill_operand(trial.out<Real>(0), a_of(trial), trial);
    fill_operand(trial.out<Real>(1), b_of(trial), trial);
  }

  Finding check(const Trial& trial) const override {
    const std::size_t m = trial.size("m");
    const std::size_t n = trial.size("n");
    const std::size_t k = trial.size("k");
    const Scratch<double> a = widened(trial.in<Real>(0), a_of(trial).size());
    const Scratch<double> b = widened(trial.in<Real>(1), b_of(trial).size());
    const Scratch<double> c(m * n * parts);
    matrix_product(a.data(), b.data(), c.data(), {m, n, k, parts == 2});
    const Scratch<double> row_norms = line_norms(a.data(), a_of(trial));
    const Scratch<double> column_norms = line_norms(b.data(), b_of(trial));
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
    const double factor = (worst_case ? worst_factor : trial.tolerance.at("factor")) * precision.sum_roundoff;
    const double absolute = trial.tolerance.at("absolute");
    const bool exact = trial.subject.dataset == "integers";
    const double* products = c.data();
    const double* rows = row_norms.data();
    const double* columns = column_norms.data();
    const double* sums = absolute_sums.data();
    return compare_within("c", trial.in<T>(2), m * n, [=] OPJUDGE_HD(std::size_t i) {
      const double real = products[i * parts];
      const double imaginary = parts == 2 ? products[i * parts + 1] : 0;
      if (exact) return Due{real_part(narrow<Real>(real)), 0, imaginary, precision.largest};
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
        return narrow<Real>(real);
      }
    };
    oracles::matrix_product(trial.in<T>(0), trial.in<T>(1), trial.out<T>(2), trial.size("m"), trial.size("n"),
                            trial.size("k"), make);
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
  return nullptr;
}
