// The few random choices that shape one call's data, made on the host: a scale, a count, a place.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <initializer_list>
#include <opjudge/random.hpp>
#include <utility>

namespace opjudge {

// Of powers of two, both ends included.
struct Exponents {
  int least, most;
};

class Chooser {
 public:
  // Its choices are independent of the elements that generate() makes from the same generator.
  explicit Chooser(Random random) : random_(random.fork(0x10000U)) {}

  std::uint32_t word() { return random_.block(used_++).x; }
  bool one_in(std::uint32_t times) { return below(word(), times) == 0; }
  int between(int least, int most) {
    return least + static_cast<int>(below(word(), static_cast<std::uint64_t>(most - least) + 1));
  }
  float sign() { return one_in(2) ? -1.F : 1.F; }

  template <class T>
  T among(std::initializer_list<T> options) {
    return options.begin()[below(word(), options.size())];
  }

  // From 1 to `most`, with each power of two about as likely.
  std::size_t log_uniform(std::size_t most) {
    const std::size_t low = std::size_t{1} << below(word(), static_cast<std::uint64_t>(std::bit_width(most)));
    return low + below(word(), std::min(low, most - low + 1));
  }

  // An index below n: anywhere, or as often near either end, where loops begin and finish.
  std::size_t place(std::size_t n) {
    if (one_in(2)) return below(word(), n);
    const std::size_t distance = log_uniform(n) - 1;
    return one_in(4) ? distance : n - 1 - distance;
  }

  // Anywhere in the range, and more often at its ends and among moderate scales, where most shortcuts end.
  int exponent(Exponents range) {
    const int kind = between(0, 7);
    if (kind == 0) return between(range.least, std::min(range.most, range.least + 8));
    if (kind == 1) return between(std::max(range.least, range.most - 8), range.most);
    const bool moderate = kind <= 4 && range.least < 40 && range.most > -40;
    return moderate ? between(std::max(range.least, -40), std::min(range.most, 40))
                    : between(range.least, range.most);
  }

  // Two scales, each within `each`, whose product is within `product`.
  std::pair<int, int> exponents(Exponents each, Exponents product) {
    const int first =
        exponent({std::max(each.least, product.least - each.most), std::min(each.most, product.most - each.least)});
    const int second =
        exponent({std::max(each.least, product.least - first), std::min(each.most, product.most - first)});
    return one_in(2) ? std::pair(first, second) : std::pair(second, first);
  }

  // Of either sign, from 2^exponent up to twice that.
  float number_at(int exponent) {
    const auto mantissa = bits_as<float>(0x3f800000U | word() >> 9U);
    return sign() * std::ldexp(mantissa, exponent);
  }

 private:
  Random random_;
  std::uint64_t used_ = 0;
};

// Writes one element of an array in device memory.
template <class T>
void plant(T* array, std::size_t index, T value) {
  copy_bytes(array + index, &value, sizeof value);
}

}  // namespace opjudge
