// Keys for drawn cases. Only exactly rounded arithmetic is used, so every back end makes the same bits.
#include <cfloat>

#include "datasets/checksum.hpp"
#include "datasets/chooser.hpp"
#include "datasets/special.hpp"
#include "datasets/varied.hpp"

namespace opjudge {
namespace {

// A random word is under this with a chance of count / n.
std::uint64_t chance_of(std::size_t count, std::size_t n) { return (std::uint64_t{count} << 32U) / n; }

// Floats in order, as integers with both zeros at 0.
constexpr std::int64_t infinity_ordinal = 0x7f800000;
OPJUDGE_HD float key_at(std::int64_t ordinal) {
  const std::int64_t distance = ordinal < 0 ? -ordinal : ordinal;
  const auto magnitude = static_cast<std::uint32_t>(distance < infinity_ordinal ? distance : infinity_ordinal);
  return bits_as<float>(ordinal < 0 ? magnitude | 0x80000000U : magnitude);
}

OPJUDGE_HD std::int64_t ordinal_of(float key) {
  const auto magnitude = static_cast<std::int64_t>(bits_as<std::uint32_t>(key) & 0x7fffffffU);
  return key < 0 ? -magnitude : magnitude;
}

// Its sum is the maximum.
struct Greatest {
  std::int64_t value = -infinity_ordinal;

  OPJUDGE_HD Greatest operator+(Greatest other) const { return other.value > value ? other : *this; }
};

// The winners are the last keys and the first, and keys beside multiples of powers of two, where tiles meet.
void fill_edges(float* out, std::size_t n, Winners winners, Random random) {
  fill_uniform(out, n, 500, random);
  const float centre = winners.largest ? 800.F : -800.F;
  const Random places = random.fork(0);
  const Random keys = random.fork(1);
  const auto bits = static_cast<std::uint64_t>(std::bit_width(n));
  const std::size_t last = std::min<std::size_t>((winners.count + 1) / 2, 16);
  // A key depends on its place alone, so it does not matter which of two writes to one place comes first.
  for_each(winners.count, [=] OPJUDGE_HD(std::size_t j) {
    const Words drawn = places.block(j);
    const std::size_t tile = std::size_t{1} << below(drawn.x, bits);
    const std::size_t border = (below(drawn.y, n) / tile * tile + n - drawn.z % 2) % n;
    const std::size_t near_end = n - 1 - below(drawn.y, tile);
    const std::size_t place = j < last ? n - 1 - j : j == last ? 0 : drawn.w % 4 == 0 ? near_end : border;
    out[place] = centre + 200 * signed_unit(keys.block(place).x);
  });
}

// Some keys beat `tied`, but fewer than are wanted. The rest of the answer is the first of many that equal it.
void fill_plateau(float* out, std::size_t n, Winners winners, float tied, bool both_zeros, Random random) {
  Chooser chooser(random);
  const std::size_t k = winners.count;
  const std::size_t few = chooser.log_uniform(k);
  const std::uint64_t better = chance_of(chooser.one_in(4) ? k - few : few / 2, n);
  const std::uint64_t not_worse = chance_of(chooser.one_in(3) ? n : std::min(n, 2 * k + chooser.log_uniform(n)), n);
  const std::int64_t ordinal = ordinal_of(tied);
  const std::int64_t forward = winners.largest ? 1 : -1;
  // The other keys are ordinary numbers, or with `both_zeros` perhaps only the next floats.
  const bool adjacent = both_zeros && chooser.one_in(2);
  const Random others = random.fork(0);
  generate(out, n, random, [=] OPJUDGE_HD(std::size_t i, std::uint32_t word) {
    if (word >= better && word < not_worse) return both_zeros && tied == 0 ? bits_as<float>(word << 31U) : tied;
    const std::int64_t direction = word < better ? forward : -forward;
    const std::uint32_t other = others.block(i).x;
    if (adjacent || fabsf(tied) > 1000) return key_at(ordinal + direction * (1 + below(other, 4096)));
    return tied + static_cast<float>(direction) * (251 + 250 * signed_unit(other));
  });
}

// Or any number of distinct values, from two to as many as there are keys.
void fill_ties(float* out, std::size_t n, Winners winners, Random random) {
  Chooser chooser(random.fork(1));
  if (!chooser.one_in(3)) {
    const float tied = chooser.one_in(2) ? 0 : 400 * signed_unit(chooser.word());
    return fill_plateau(out, n, winners, tied, false, random);
  }
  const std::size_t distinct = 1 + chooser.log_uniform(n);
  const float step = 2000 / static_cast<float>(distinct);
  generate(out, n, random, [=] OPJUDGE_HD(std::size_t, std::uint32_t word) {
    return static_cast<float>(below(word, distinct)) * step - 1000;
  });
}

// More keys are the winning infinity than are wanted, if n allows, and about as many are the other one.
void fill_infinite(float* out, std::size_t n, Winners winners, Random random) {
  Chooser chooser(random);
  const std::uint64_t winning = chance_of(std::min(n, 2 * winners.count + 16 + chooser.log_uniform(n) / 4), n);
  const float best = winners.largest ? INFINITY : -INFINITY;
  generate(out, n, random, [=] OPJUDGE_HD(std::size_t, std::uint32_t word) {
    return word < winning ? best : word < 2 * winning ? -best : 1000 * signed_unit(word * 0x9e3779b9U);
  });
}

// A stretch of consecutive floats, of any length and anywhere, and sometimes a few keys far from it.
void fill_scaled_keys(float* out, std::size_t n, Random random) {
  Chooser chooser(random);
  const std::int64_t magnitude = bits_as<std::uint32_t>(std::abs(chooser.number_at(chooser.exponent({-149, 127}))));
  const std::int64_t centre = chooser.one_in(8) ? 0 : chooser.one_in(2) ? magnitude : -magnitude;
  const std::uint64_t length = std::uint64_t{1} << chooser.between(1, 32);
  const std::int64_t first = centre - static_cast<std::int64_t>(length / 2);
  generate(out, n, random,
           [=] OPJUDGE_HD(std::size_t, std::uint32_t word) { return key_at(first + below(word, length)); });
  for (int left = chooser.between(-2, 3); left > 0; --left) {
    const std::size_t place = chooser.place(n);
    plant(out, place, special_number(chooser.word(), false));
  }
}

// A ramp with flat steps, which may start again several times, and with up to three keys out of place.
void fill_nearly_sorted(float* out, std::size_t n, Random random) {
  Chooser chooser(random);
  const std::size_t run = chooser.one_in(4) ? chooser.log_uniform(n) : n;
  const std::size_t flat = chooser.log_uniform(8);
  const float sign = chooser.sign();
  const double step = 1800.0 / static_cast<double>(run);
  const double start = 900 + signed_unit(chooser.word());
  for_each(n, [=] OPJUDGE_HD(std::size_t i) {
    const std::size_t height = i % run - i % run % flat;
    out[i] = sign * static_cast<float>(static_cast<double>(height) * step - start);
  });
  for (int left = chooser.between(0, 3); left > 0; --left) {
    const std::size_t place = chooser.place(n);
    const float side = chooser.sign();
    plant(out, place, side * (950 + 40 * signed_unit(chooser.word())));
  }
}

}  // namespace

bool fill_varied_keys(float* out, std::size_t n, const Trial& trial, Winners winners) {
  const std::string& dataset = trial.subject.dataset;
  const Random random = trial.random.fork(0);
  if (dataset == "edges") {
    fill_edges(out, n, winners, random);
  } else if (dataset == "ties") {
    fill_ties(out, n, winners, random);
  } else if (dataset == "special_ties") {
    const float loser = winners.largest ? -INFINITY : INFINITY;
    const float tied = Chooser(random.fork(1)).among({0.F, 0.F, 0.F, FLT_MAX, -FLT_MAX, FLT_TRUE_MIN, loser});
    fill_plateau(out, n, winners, tied, true, random);
  } else if (dataset == "infinite") {
    fill_infinite(out, n, winners, random);
  } else if (dataset == "scaled") {
    fill_scaled_keys(out, n, random);
  } else if (dataset == "nearly_sorted") {
    fill_nearly_sorted(out, n, random);
  } else {
    return false;
  }
  return true;
}

// Keys drawn with replacement repeat, so the first few of the file's best value would be the whole answer.
void plant_winners(float* keys, std::size_t n, const Trial& trial, Winners winners) {
  const std::int64_t forward = winners.largest ? 1 : -1;
  const Greatest best =
      sum<Greatest>(n, [=] OPJUDGE_HD(std::size_t i) { return Greatest{forward * ordinal_of(keys[i])}; });
  Chooser chooser(trial.random);
  for (std::size_t left = 1 + below(chooser.word(), std::min<std::size_t>(winners.count, 8)); left > 0; --left) {
    const std::size_t place = below(chooser.word(), n);
    plant(keys, place, key_at(forward * (best.value + chooser.between(1, 8))));
  }
}

void fill_values_of_keys(std::uint32_t* out, std::size_t n, const Trial& trial, KnownChecksum* checksum) {
  const Random random = trial.random.fork(1);
  if (trial.subject.dataset == "scaled") {
    // The words that a kernel might take for a mark of its own.
    generate(out, n, random, [] OPJUDGE_HD(std::size_t, std::uint32_t word) {
      return word % 16 > 3 ? word : (word % 2 == 0 ? 0U : ~0U) ^ (word & 2U) << 30U;
    });
  } else if (checksum != nullptr) {
    *checksum = fill_words(out, n, random, Checksum::for_trial(trial));
  } else {
    fill_words(out, n, random);
  }
}

}  // namespace opjudge
