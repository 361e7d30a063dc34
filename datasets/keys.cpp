// Keys for selecting and sorting. Only exactly rounded arithmetic is used, so every back end makes the same bits.
#include <bit>
#include <cmath>
#include <opjudge/datasets.hpp>
#include <stdexcept>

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

OPJUDGE_HD float special_key(std::uint32_t word, bool with_nan) {
  const std::uint32_t sign = word << 31U;
  const std::uint32_t mantissa = word >> 9U;
  switch (word >> 1U & 15U) {
    case 0:
    case 1:
    case 2:
    case 3:
      return bits_as<float>(sign);
    case 4:
    case 5:
      return bits_as<float>(sign | mantissa);  // subnormal
    case 6:
      return bits_as<float>(sign | 1U);  // the smallest of those
    case 7:
      return bits_as<float>(sign | 0x00800000U);  // FLT_MIN
    case 8:
      return bits_as<float>(sign | 0x7f7fffffU);  // FLT_MAX
    case 9:
      return bits_as<float>(sign | 0x7f800000U);  // infinity
    case 10:
      return bits_as<float>(with_nan ? 0x7fc00000U : sign | 0x7f800000U);
    case 11:
    case 12:
    case 13:
      return bits_as<float>(sign | below(word, 0x7f800000U));  // any finite number
    default:
      return 1000 * signed_unit(word);
  }
}

void fill_ramp(float* out, std::size_t n, bool rising, Random random) {
  const double step = 2000.0 / static_cast<double>(n);
  const float sign = rising ? 1.F : -1.F;
  generate(out, n, random, [=] OPJUDGE_HD(std::size_t i, std::uint32_t word) {
    return sign * static_cast<float>((static_cast<double>(i) + word * 0x1p-32) * step - 1000);
  });
}

// Keys within ±500, but for those at first, first + stride, ..., which beat them all.
void fill_planted(float* out, std::size_t n, Winners winners, std::size_t first, std::size_t stride,
                  Random random) {
  const float centre = winners.largest ? 800.F : -800.F;
  const std::size_t span = winners.count * stride;
  generate(out, n, random, [=] OPJUDGE_HD(std::size_t i, std::uint32_t word) {
    const bool planted = i - first < span && ((i - first) & (stride - 1)) == 0;
    return planted ? centre + 200 * signed_unit(word) : 500 * signed_unit(word);
  });
}

// Mostly the key that loses to all others, with so few special ones that the winners run through every kind of
// them and end in that loser. One call in four has special keys only.
void fill_special(float* out, std::size_t n, Winners winners, bool with_nan, Random random) {
  const bool dense = random.fork(0).block(0).x % 4 == 0;
  const double share = dense ? 1 : 0.75 * static_cast<double>(winners.count) / static_cast<double>(n);
  const auto threshold = static_cast<std::uint32_t>(share * 0xffffffffU);
  const auto loser = bits_as<float>(winners.largest ? 0xff800000U : with_nan ? 0x7fc00000U : 0x7f800000U);
  const Random kinds = random.fork(1);
  generate(out, n, random, [=] OPJUDGE_HD(std::size_t i, std::uint32_t word) {
    return word <= threshold ? special_key(kinds.block(i).x, with_nan) : loser;
  });
}

}  // namespace

void fill_words(std::uint32_t* out, std::size_t n, Random random) {
  generate(out, n, random, [] OPJUDGE_HD(std::size_t, std::uint32_t word) { return word; });
}

void fill_uniform(float* out, std::size_t n, float bound, Random random) {
  generate(out, n, random, [=] OPJUDGE_HD(std::size_t, std::uint32_t word) { return bound * signed_unit(word); });
}

void fill_keys(float* out, std::size_t n, const Trial& trial, Winners winners) {
  const std::string& dataset = trial.subject.dataset;
  const Random random = trial.random.fork(0);
  const Words drawn = random.fork(2).block(0);
  const float constant = 1000 * signed_unit(drawn.x);
  if (dataset == "uniform") {
    fill_uniform(out, n, 1000, random);
  } else if (dataset == "normal") {
    generate(out, n, random, [] OPJUDGE_HD(std::size_t, std::uint32_t word) { return standard_normal(word); });
  } else if (dataset == "sorted" || dataset == "reversed") {
    fill_ramp(out, n, dataset == "sorted", random);
  } else if (dataset == "equal") {
    for_each(n, [=] OPJUDGE_HD(std::size_t i) { out[i] = constant; });
  } else if (dataset == "few_distinct") {
    generate(out, n, random, [=] OPJUDGE_HD(std::size_t, std::uint32_t word) {
      return constant / 8 + 250 * static_cast<float>(static_cast<int>(below(word, 7)) - 3);
    });
  } else if (dataset == "clustered") {
    fill_planted(out, n, winners, below(drawn.y, n - winners.count + 1), 1, random);
  } else if (dataset == "strided") {
    // A power of two meets the same few threads of a grid again and again; from index 0, it also meets a sampler.
    const std::size_t stride = std::bit_floor(n / winners.count);
    fill_planted(out, n, winners, drawn.z % 2 == 0 ? 0 : below(drawn.y, stride), stride, random);
  } else if (dataset == "shared_prefix") {
    const std::uint32_t prefix = bits_as<std::uint32_t>(constant) & ~0xfffU;
    generate(out, n, random,
             [=] OPJUDGE_HD(std::size_t, std::uint32_t word) { return bits_as<float>(prefix | word >> 20U); });
  } else if (dataset == "special" || dataset == "nan") {
    fill_special(out, n, winners, dataset == "nan", random);
  } else {
    throw std::invalid_argument("there is no dataset of keys named '" + dataset + "'");
  }
}

}  // namespace opjudge
