// Numbers for arithmetic. Only exactly rounded operations are used, so every back end makes the same bits.
#include <algorithm>
#include <cmath>
#include <limits>
#include <opjudge/datasets.hpp>
#include <opjudge/memory.hpp>
#include <stdexcept>

#include "datasets/special.hpp"
#include "datasets/varied.hpp"

namespace opjudge {
namespace {

// The natural logarithm to about 1e-5. The libraries' own differ between back ends in the last bit.
OPJUDGE_HD float logarithm(float x) {
  const auto bits = bits_as<std::uint32_t>(x);
  const auto mantissa = bits_as<float>((bits & 0x7fffffU) | 0x3f800000U);
  const float s = (mantissa - 1) / (mantissa + 1);
  const float series = 2 * s * (1 + s * s * (1.F / 3 + s * s * (1.F / 5 + s * s / 7)));
  return static_cast<float>(static_cast<int>(bits >> 23U) - 127) * 0.69314718F + series;
}

// The inverse of the normal distribution, by Abramowitz and Stegun's formula 26.2.23.
OPJUDGE_HD float standard_normal(std::uint32_t word) {
  const float tail = (static_cast<float>(static_cast<int>(word >> 1U)) + 0.5F) * 0x1p-32F;
  const float t = sqrtf(-2 * logarithm(tail));
  const float z =
      t - (2.515517F + t * (0.802853F + t * 0.010328F)) / (1 + t * (1.432788F + t * (0.189269F + t * 0.001308F)));
  return (word & 1U) != 0 ? z : -z;
}

Random random_for(const Trial& trial, int buffer) { return trial.random.fork(static_cast<std::uint32_t>(buffer)); }

// A sum's terms are at most 3 and its factors at most 4, and only 2^20 of the terms are not zero, so even all of
// their products together stay under 2^24. The last ones are positive, so that no dropped tail cancels out. Eight
// need 12 bits: terms at even places and factors at odd ones, so that two never meet.
void fill_exact_terms(float* out, std::size_t n, bool factors, Random random) {
  constexpr std::size_t dense_tail = 64;
  const std::size_t stratum = ((n - 1) >> 20U) + 1;
  const std::size_t phase = below(random.fork(0).block(0).x, stratum);
  const std::size_t large_every = 2 * ((n + 15) / 16);
  generate(out, n, random, [=] OPJUDGE_HD(std::size_t i, std::uint32_t word) {
    const auto place = static_cast<std::uint32_t>(i);
    const bool in_tail = i + dense_tail >= n;
    const float sign = in_tail || (word & 1U) != 0 ? 1.F : -1.F;
    if (place % static_cast<std::uint32_t>(large_every) == (factors ? 1U : 0U))
      return sign * static_cast<float>(2049 + 2 * below(word, 1024));
    const bool nonzero = factors || in_tail || place % static_cast<std::uint32_t>(stratum) == phase;
    return nonzero ? sign * static_cast<float>(1 + below(word, factors ? 4 : 3)) : 0.F;
  });
}

// No subnormals: atomicAdd flushes them, and summing with it is honest.
void fill_special_terms(float* out, std::size_t n, Random random) {
  enum Kind : std::uint8_t {
    plus_infinity,
    minus_infinity,
    both_infinities,
    not_a_number,
    zeros,
    large,
    small,
    kinds
  };
  const Words drawn = random.fork(0).block(0);
  const std::size_t kind = n % kinds;  // by the size, so that the unranked sizes are sure to meet every kind
  const std::size_t first = kind <= not_a_number ? below(drawn.y, n) : n;
  const std::size_t second = kind == both_infinities ? below(drawn.z, n) : n;
  const float planted = kind == not_a_number ? NAN : kind == minus_infinity ? -INFINITY : INFINITY;
  const float scale = kind == zeros ? 0 : kind == large ? 0x1p80F : kind == small ? 0x1p-40F : 1;
  generate(out, n, random, [=] OPJUDGE_HD(std::size_t i, std::uint32_t word) {
    return i == first ? planted : i == second ? -planted : scale * signed_unit(word);
  });
}

enum class WholeNumbers : std::uint8_t { uniform, normal, special, own };

// In two's complement, so that one function serves both types of a width.
template <class Bits>
void fill_whole_numbers(const Trial& trial, int buffer, std::size_t n, float bound) {
  const Buffer::Type::Code code = trial.types[buffer].code;
  const bool is_signed = code == Buffer::Type::Code::signed_integer;
  const Bits all_ones = std::numeric_limits<Bits>::max();
  const auto largest = static_cast<Bits>(code == Buffer::Type::Code::boolean ? 1
                                         : is_signed                         ? all_ones / 2
                                                                             : all_ones);
  const double high = std::floor(std::min({double{bound}, static_cast<double>(largest), 0x1p31 - 1}));
  const double low = is_signed ? -high : 0;
  const std::string& dataset = trial.subject.dataset;
  const OwnData own = trial.own_data;
  WholeNumbers kind = WholeNumbers::uniform;
  if (dataset == "normal") kind = WholeNumbers::normal;
  if (dataset == "special") kind = WholeNumbers::special;
  if (own.values != nullptr) kind = WholeNumbers::own;
  generate(trial.out<Bits>(buffer), n, random_for(trial, buffer), [=] OPJUDGE_HD(std::size_t, std::uint32_t word) {
    if (kind == WholeNumbers::special && word % 4 == 0) return largest;
    if (kind == WholeNumbers::special && word % 4 == 1) return static_cast<Bits>(is_signed ? ~largest : 0);
    double value = low + below(word, static_cast<std::uint64_t>(high - low + 1));
    if (kind == WholeNumbers::normal)
      value = fmin(high, fmax(low, rint((low + high) / 2 + (high - low) / 8 * standard_normal(word))));
    if (kind == WholeNumbers::own) value = own.draw(word);
    return static_cast<Bits>(static_cast<std::int64_t>(value));
  });
}

void fill_doubles(const Trial& trial, int buffer, std::size_t n, float bound) {
  const Scratch<float> floats(n);
  Trial of_floats = trial;
  of_floats.buffers[buffer] = floats.data();
  of_floats.types[buffer].bits = 32;
  fill_numbers(of_floats, buffer, n, bound);
  const float* from = floats.data();
  auto* to = trial.out<double>(buffer);
  for_each(n, [=] OPJUDGE_HD(std::size_t i) { to[i] = from[i]; });
}

// Returns whether the buffer is of integers, bools or doubles.
bool fill_other_than_floats(const Trial& trial, int buffer, std::size_t n, float bound) {
  using Code = Buffer::Type::Code;
  const Buffer::Type type = trial.types[buffer];
  if (type.code == Code::floating && type.bits == 64) {
    fill_doubles(trial, buffer, n, bound);
    return true;
  }
  if (type.code != Code::signed_integer && type.code != Code::unsigned_integer && type.code != Code::boolean)
    return false;
  if (type.bits == 8) fill_whole_numbers<std::uint8_t>(trial, buffer, n, bound);
  if (type.bits == 16) fill_whole_numbers<std::uint16_t>(trial, buffer, n, bound);
  if (type.bits == 32) fill_whole_numbers<std::uint32_t>(trial, buffer, n, bound);
  if (type.bits == 64) fill_whole_numbers<std::uint64_t>(trial, buffer, n, bound);
  return true;
}

}  // namespace

void fill_words(std::uint32_t* out, std::size_t n, Random random) {
  generate(out, n, random, [] OPJUDGE_HD(std::size_t, std::uint32_t word) { return word; });
}

void fill_uniform(float* out, std::size_t n, float bound, Random random) {
  generate(out, n, random, [=] OPJUDGE_HD(std::size_t, std::uint32_t word) { return bound * signed_unit(word); });
}

void fill_normal(float* out, std::size_t n, Random random) {
  generate(out, n, random, [] OPJUDGE_HD(std::size_t, std::uint32_t word) { return standard_normal(word); });
}

void fill_own_data(float* out, std::size_t n, OwnData data, Random random) {
  generate(out, n, random,
           [=] OPJUDGE_HD(std::size_t, std::uint32_t word) { return static_cast<float>(data.draw(word)); });
}

void fill_numbers(const Trial& trial, int buffer, std::size_t n, float bound) {
  if (fill_other_than_floats(trial, buffer, n, bound)) return;
  const std::string& dataset = trial.subject.dataset;
  const Random random = random_for(trial, buffer);
  auto* out = trial.out<float>(buffer);
  if (trial.own_data.values != nullptr) {
    fill_own_data(out, n, trial.own_data, random);
  } else if (dataset == "uniform") {
    fill_uniform(out, n, bound, random);
  } else if (dataset == "normal") {
    fill_normal(out, n, random);
  } else if (dataset == "integers") {  // never zero, and their products are exact too
    generate(out, n, random, [] OPJUDGE_HD(std::size_t, std::uint32_t word) {
      return ((word & 1U) != 0 ? 1.F : -1.F) * static_cast<float>(1 + below(word, 4095));
    });
  } else if (dataset == "special") {
    generate(out, n, random, [] OPJUDGE_HD(std::size_t, std::uint32_t word) { return special_number(word, true); });
  } else if (!fill_varied_numbers(trial, buffer, n, bound)) {
    throw std::invalid_argument("there is no dataset of numbers named '" + dataset + "'");
  }
}

void fill_angles(const Trial& trial, int buffer, std::size_t n) {
  const std::string& dataset = trial.subject.dataset;
  auto* out = trial.out<float>(buffer);
  if (dataset == "wide") {
    fill_uniform(out, n, 500'000, random_for(trial, buffer));
  } else if (dataset == "huge") {  // from 2^20 up, with every exponent as likely
    generate(out, n, random_for(trial, buffer), [] OPJUDGE_HD(std::size_t, std::uint32_t word) {
      return bits_as<float>(word << 31U | (0x49800000U + below(word, 0x7f800000U - 0x49800000U)));
    });
  } else if (dataset ==
             "near_half_pi") {  // the floats next to a multiple, where nearly all of the argument cancels
    generate(out, n, random_for(trial, buffer), [] OPJUDGE_HD(std::size_t, std::uint32_t word) {
      const std::uint32_t multiple = 1 + (word >> 8U >> (word >> 3U & 15U));
      const auto nearest = bits_as<std::uint32_t>(static_cast<float>(multiple * 1.5707963267948966));
      return bits_as<float>((nearest + (word >> 1U & 3U) - 1) | word << 31U);
    });
  } else if (!fill_varied_angles(trial, buffer, n)) {
    fill_numbers(trial, buffer, n, 1000);
  }
}

void fill_terms(const Trial& trial, int buffer, std::size_t n, float bound) {
  const std::string& dataset = trial.subject.dataset;
  auto* out = trial.out<float>(buffer);
  if (dataset == "integers") {
    fill_exact_terms(out, n, buffer == 1, random_for(trial, buffer));
  } else if (dataset == "special" && buffer == 1) {
    fill_uniform(out, n, 1, random_for(trial, buffer));
  } else if (dataset == "special") {
    fill_special_terms(out, n, random_for(trial, buffer));
  } else {
    fill_numbers(trial, buffer, n, bound);
  }
}

}  // namespace opjudge
