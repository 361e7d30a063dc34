// Numbers and angles for drawn cases. All arithmetic is exactly rounded, so every back end makes the same bits.
#include <array>
#include <cfloat>
#include <vector>

#include "datasets/chooser.hpp"
#include "datasets/special.hpp"
#include "datasets/varied.hpp"

namespace opjudge {
namespace {

constexpr Exponents every_float{-149, 127};

// Within ±2^exponent, or with one sign only.
void fill_at_scale(float* out, std::size_t n, int exponent, Chooser& chooser, Random random) {
  const float scale = chooser.sign() * std::ldexp(1.F, exponent);
  const bool one_sign = chooser.one_in(4);
  generate(out, n, random, [=] OPJUDGE_HD(std::size_t, std::uint32_t word) {
    return scale * (one_sign ? fabsf(signed_unit(word)) : signed_unit(word));
  });
}

void fill_every_magnitude(float* out, std::size_t n, Random random) {
  generate(out, n, random, [] OPJUDGE_HD(std::size_t, std::uint32_t word) {
    return bits_as<float>(word << 31U | below(word, 0x7f800000U));
  });
}

// The operands of one call are near each other in scale, so that a sum keeps both; or reciprocal, so that a product
// is in range; or unrelated.
int operand_exponent(const Trial& trial, Chooser& own, int buffer) {
  Chooser shared(trial.random);
  const int common = shared.exponent(every_float);
  const int relation = shared.between(0, 3);
  if (relation == 0) return own.exponent(every_float);
  const int centre = relation == 1 && buffer % 2 == 1 ? -common : common;
  return std::clamp(centre + own.between(-6, 6), every_float.least, every_float.most);
}

// The operands of one call have their outliers at the same places, half of them each, so that some meet.
void plant_outliers(const Trial& trial, Chooser& own, float* out, std::size_t n) {
  Chooser shared(trial.random);
  // A long array costs more, so it is called less often and must show more in one call.
  const bool is_long = n >= 65536;
  const std::size_t count = is_long ? 48 : shared.log_uniform(std::min<std::size_t>(n / 8 + 1, 16));
  const bool finite_only = shared.one_in(2);
  // Shortcuts for a zero scalar or operand go wrong only on the other zero.
  if (n >= 16) {
    for (const float zero : {0.F, -0.F}) plant(out, own.place(n), zero);
  }
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t place = shared.place(n);
    if (i > 0 && own.one_in(2)) continue;
    const float finite = own.number_at(own.exponent(own.one_in(4) ? every_float : Exponents{10, 127}));
    plant(out, place, finite_only ? finite : special_number(own.word(), true));
  }
}

// The floats that lie nearest to a multiple of pi/2 for their size, in ascending order. Among the floats m * 2^q
// those are the ones whose m is a denominator in the continued fraction of 2^q * 2/pi.
std::vector<float> hardest_angles() {
  __extension__ using Wide = unsigned __int128;
  constexpr std::array<std::uint64_t, 4> two_over_pi{0, 0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041};
  std::vector<float> angles;
  for (int q = -23; q <= 104; ++q) {
    const auto first_bit = static_cast<std::size_t>(q + 64);
    const Wide window = Wide{two_over_pi[first_bit / 64]} << 64U | two_over_pi[first_bit / 64 + 1];
    Wide numerator = window << first_bit % 64 >> 64U;
    Wide denominator = Wide{1} << 64U;
    for (Wide m = 1, earlier = 0; numerator != 0;) {
      earlier = std::exchange(m, denominator / numerator * m + earlier);
      denominator = std::exchange(numerator, denominator % numerator);
      if (m >= 1U << 24U) break;
      if (m >= 1U << 18U) angles.push_back(std::ldexp(static_cast<float>(static_cast<std::uint32_t>(m)), q));
    }
  }
  std::ranges::sort(angles);
  return angles;
}

// Half of the calls keep below some size, since a kernel may choose its method by the largest angle.
void fill_near_zeros(float* out, std::size_t n, Random random) {
  static const std::vector<float> hardest = hardest_angles();
  Chooser chooser(random);
  const std::size_t usable = chooser.one_in(2) ? hardest.size() : 32 + chooser.log_uniform(hardest.size() - 32);
  const Scratch<float> storage = to_device(hardest);
  const float* table = storage.data();
  generate(out, n, random, [=] OPJUDGE_HD(std::size_t, std::uint32_t word) {
    const std::uint32_t step = (word >> 1U & 3U) == 0 ? word >> 3U & 2U : 1;  // one in four is a neighbour
    return bits_as<float>((bits_as<std::uint32_t>(table[below(word, usable)]) + step - 1) | word << 31U);
  });
}

}  // namespace

bool fill_varied_numbers(const Trial& trial, int buffer, std::size_t n, float bound) {
  const Random random = trial.random.fork(static_cast<std::uint32_t>(buffer));
  Chooser chooser(random);
  auto* out = trial.out<float>(buffer);
  if (trial.subject.dataset == "scaled") {
    fill_at_scale(out, n, operand_exponent(trial, chooser, buffer), chooser, random);
  } else if (trial.subject.dataset == "outliers") {
    fill_uniform(out, n, bound, random);
    plant_outliers(trial, chooser, out, n);
  } else {
    return false;
  }
  return true;
}

bool fill_varied_angles(const Trial& trial, int buffer, std::size_t n) {
  const Random random = trial.random.fork(static_cast<std::uint32_t>(buffer));
  Chooser chooser(random);
  auto* out = trial.out<float>(buffer);
  if (trial.subject.dataset == "near_zeros") {
    fill_near_zeros(out, n, random);
  } else if (trial.subject.dataset != "scaled") {
    return false;
  } else if (chooser.one_in(5)) {
    fill_every_magnitude(out, n, random);
  } else {
    fill_at_scale(out, n, chooser.exponent(chooser.one_in(2) ? every_float : Exponents{-16, 32}), chooser, random);
  }
  return true;
}

float scalar_for_dataset(const Trial& trial, int operand, float bound) {
  const Random random = trial.random.fork(static_cast<std::uint32_t>(operand));
  Chooser chooser(random);
  const std::string& dataset = trial.subject.dataset;
  if (dataset == "scaled") return chooser.number_at(operand_exponent(trial, chooser, 1));
  if (dataset == "outliers") {
    const float any = chooser.number_at(chooser.exponent(every_float));
    return chooser.among({0.F, -0.F, 1.F, -1.F, INFINITY, -INFINITY, NAN, FLT_MAX, -FLT_MAX, any});
  }
  const float scalar = bound * signed_unit(random.block(0).x);
  return dataset == "integers" ? std::round(scalar) : dataset == "special" ? scalar * 0x1p-140F : scalar;
}

}  // namespace opjudge
