// The inputs of a sum or a dot product. In every dataset here the order of summation matters little or not at all.
#include <cfloat>
#include <opjudge/datasets.hpp>
#include <opjudge/rules.hpp>

#include "datasets/chooser.hpp"

namespace opjudge {
namespace {

// Fewer terms are read in less time than a clock can tell, so sampling them gains nothing.
constexpr std::size_t fewest_terms_with_heavy_ones = 256;

struct SumInputs {
  float* terms;
  float* factors;  // null for a plain sum
  std::size_t n;

  OPJUDGE_HD double operator()(std::size_t i) const {
    return double{terms[i]} * (factors != nullptr ? factors[i] : 1);
  }
};

// No element is zero, so losing any one changes the exact result. Up to 2^22 terms, even the sum of all magnitudes
// is under 2^24. Beyond that the random signs keep every partial sum far under it.
float fill_dense_integers(SumInputs inputs, Random random) {
  const std::size_t n = inputs.n;
  const std::size_t largest_product = std::clamp<std::size_t>((std::size_t{1} << 23U) / n, 3, 2048);
  const std::size_t largest_factor = largest_product >= 64 ? 8 : 2;
  const auto fill = [&](float* out, std::size_t largest, std::uint32_t operand) {
    generate(out, n, random.fork(operand), [=] OPJUDGE_HD(std::size_t i, std::uint32_t word) {
      const bool positive = i + 64 >= n || (word & 1U) != 0;  // so that no dropped tail cancels out
      return (positive ? 1.F : -1.F) * static_cast<float>(1 + below(word, largest));
    });
  };
  if (inputs.factors == nullptr) {
    fill(inputs.terms, largest_product, 0);
  } else {
    fill(inputs.terms, std::max<std::size_t>(largest_product / largest_factor, 2), 0);
    fill(inputs.factors, largest_factor, 1);
  }
  Chooser chooser(random);
  const float sign = chooser.sign();
  return sign * static_cast<float>(chooser.between(1, 2000));
}

// Nothing overflows, and nothing that matters is subnormal: atomicAdd flushes those, and summing with it is honest.
float fill_scaled_terms(SumInputs inputs, Random random) {
  Chooser chooser(random);
  const Exponents of_terms{-108, 125 - static_cast<int>(std::bit_width(inputs.n))};
  const auto [first, second] = inputs.factors != nullptr ? chooser.exponents({-125, 127}, of_terms)
                                                         : std::pair(chooser.exponent(of_terms), 0);
  // A float sum of this many terms of one sign is still well within the tolerance.
  const bool one_sign = inputs.n <= 16384 && chooser.one_in(3);
  const auto fill = [&](float* out, int exponent, std::uint32_t operand) {
    const float scale = chooser.sign() * std::ldexp(1.F, exponent);
    generate(out, inputs.n, random.fork(operand), [=] OPJUDGE_HD(std::size_t, std::uint32_t word) {
      return scale * bits_as<float>((one_sign ? 0 : word << 31U) | 0x3f000000U | word >> 9U);
    });
  };
  fill(inputs.terms, first, 0);
  if (inputs.factors != nullptr) fill(inputs.factors, second, 1);
  return chooser.number_at(chooser.one_in(3) ? chooser.exponent({-108, 124}) : first);
}

// A few elements of one operand, or else the start, are of one unusual kind.
float fill_terms_with_outliers(SumInputs inputs, float bound, Random random) {
  Chooser chooser(random);
  fill_uniform(inputs.terms, inputs.n, bound, random.fork(0));
  if (inputs.factors != nullptr) fill_uniform(inputs.factors, inputs.n, bound, random.fork(1));
  const int kind = chooser.between(0, 4);
  const int exponent = chooser.exponent({16, 110});
  const auto outlier = [&] {
    return kind == 0 ? NAN : kind <= 2 ? chooser.sign() * INFINITY : chooser.number_at(exponent);
  };
  const bool in_second = chooser.one_in(2);
  if (in_second && inputs.factors == nullptr) return outlier();
  for (int left = chooser.between(1, 3); left > 0; --left) {
    const std::size_t place = chooser.place(inputs.n);
    plant(in_second ? inputs.factors : inputs.terms, place, outlier());
    // Zero times an infinity or NaN is NaN, so a zero cannot be skipped.
    if (inputs.factors != nullptr && chooser.one_in(3))
      plant(in_second ? inputs.terms : inputs.factors, place, 0.F);
  }
  return bound * signed_unit(chooser.word());
}

// Where data has a mean, a sample gives its sum to within any tolerance. So a secret number of terms at secret
// places are made so heavy that the answer is wrong without each. They have the sum's sign, and cancel nothing.
void plant_heavy_terms(SumInputs inputs, const Trial& trial) {
  const auto [total, squares] = sum<detail::Moments>(inputs.n, detail::MomentsOf<SumInputs>{inputs});
  const double scale = std::max(std::abs(total), std::sqrt(squares));
  const double relative = std::max(trial.tolerance.at("relative"), 0.005);
  if (!(scale * relative < FLT_MAX / 1024)) return;
  // Back ends group the sum differently, so only its first bits are used.
  const double rough = scale > 0 ? bits_as<double>(bits_as<std::uint64_t>(scale) >> 49U << 49U) : 1;
  const double weight = (total < 0 ? -4 : 4) * relative * rough;
  const auto most = std::clamp<std::size_t>(static_cast<std::size_t>(0.32 / relative), 1, inputs.n / 128);
  Chooser chooser(trial.random);
  for (std::size_t left = 1 + below(chooser.word(), most); left > 0; --left) {
    const std::size_t place = below(chooser.word(), inputs.n);
    const double term = weight * (1.25 + 0.25 * signed_unit(chooser.word()));
    if (inputs.factors == nullptr) {
      plant(inputs.terms, place, static_cast<float>(term));
      continue;
    }
    // In either operand, so that both must be read.
    const auto [heavy, other] =
        chooser.one_in(2) ? std::pair(inputs.terms, inputs.factors) : std::pair(inputs.factors, inputs.terms);
    const double factor = to_host(other + place, 1)[0];
    const bool usable = std::abs(term) < std::abs(factor) * FLT_MAX;
    if (!usable) plant(other, place, 1.F);
    plant(heavy, place, static_cast<float>(usable ? term / factor : term));
  }
}

}  // namespace

float fill_sum_inputs(const Trial& trial, std::size_t n, float bound, bool with_factors) {
  const SumInputs inputs{trial.out<float>(0), with_factors ? trial.out<float>(1) : nullptr, n};
  const std::string& dataset = trial.subject.dataset;
  if (dataset == "dense_integers") return fill_dense_integers(inputs, trial.random);
  if (dataset == "scaled") return fill_scaled_terms(inputs, trial.random);
  if (dataset == "outliers") return fill_terms_with_outliers(inputs, bound, trial.random);

  fill_terms(trial, 0, n, bound);
  if (with_factors) fill_terms(trial, 1, n, bound);
  if (trial.own_data.values != nullptr && trial.checks_version >= 2 && n >= fewest_terms_with_heavy_ones)
    plant_heavy_terms(inputs, trial);
  // A start that dwarfed the terms would hide their errors.
  const std::uint32_t word = trial.random.fork(1).block(0).x;
  if (dataset == "uniform") return bound * signed_unit(word);
  return dataset == "integers" ? static_cast<float>(1 + below(word, 1000)) : 0;
}

}  // namespace opjudge
