// Keys for selecting and sorting. Only exactly rounded arithmetic is used, so every back end makes the same bits.
#include <bit>
#include <opjudge/datasets.hpp>
#include <stdexcept>

#include "datasets/checksum.hpp"
#include "datasets/special.hpp"
#include "datasets/varied.hpp"

namespace opjudge {
namespace {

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
    return word <= threshold ? special_number(kinds.block(i).x, with_nan) : loser;
  });
}

}  // namespace

void fill_keys(float* out, std::size_t n, const Trial& trial, Winners winners, KnownChecksum* checksum) {
  const std::string& dataset = trial.subject.dataset;
  const Random random = trial.random.fork(0);
  const Words drawn = random.fork(2).block(0);
  const float constant = 1000 * signed_unit(drawn.x);
  if (trial.own_data.values != nullptr) {
    fill_own_data(out, n, trial.own_data, random);
    if (trial.checks_version >= 2) plant_winners(out, n, trial, winners);
  } else if (dataset == "uniform" && checksum != nullptr) {
    *checksum = fill_uniform(out, n, 1000, random, Checksum::for_trial(trial));
  } else if (dataset == "uniform") {
    fill_uniform(out, n, 1000, random);
  } else if (dataset == "normal") {
    fill_normal(out, n, random);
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
  } else if (!fill_varied_keys(out, n, trial, winners)) {
    throw std::invalid_argument("there is no dataset of keys named '" + dataset + "'");
  }
}

}  // namespace opjudge
