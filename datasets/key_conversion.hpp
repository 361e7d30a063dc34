// Makes keys of any type from floats. Both ways keep the order and the ties, and are the same on every back end.
#pragma once

#include <opjudge/datasets.hpp>

namespace opjudge {

template <class Bits>
struct KeyConversion {
  using Rank = typename KeyFormat<Bits>::Rank;
  static constexpr Rank sign = KeyFormat<Bits>::sign;

  KeyFormat<Bits> format;

  // The number, cut towards zero and to the type's range.
  OPJUDGE_HD Bits by_value(double number) const {
    if (format.is_integer()) {
      const auto bound = static_cast<double>(sign);
      if (number <= -bound) return static_cast<Bits>(sign);
      return number < bound ? static_cast<Bits>(static_cast<std::int64_t>(number)) : static_cast<Bits>(sign - 1);
    }
    if constexpr (sizeof(Bits) == 8) {
      return bits_as<Bits>(number);
    } else {
      const auto bits = bits_as<std::uint32_t>(static_cast<float>(number));
      if (format.mantissa_bits != 10) return static_cast<Bits>(bits >> (32 - 8 * sizeof(Bits)));
      const std::uint32_t wide = bits & 0x7fffffffU;
      const std::uint32_t narrow = wide >= 0x7f800000U   ? (wide > 0x7f800000U ? 0x7e00U : 0x7c00U)
                                   : wide >= 0x47800000U ? 0x7bffU
                                   : wide >= 0x38800000U
                                       ? (wide - 0x38000000U) >> 13U
                                       : static_cast<std::uint32_t>(bits_as<float>(wide) * 0x1p24F);
      return static_cast<Bits>(narrow | (bits >> 16U & 0x8000U));
    }
  }

  // Float's whole range is stretched over the type's, so that its zeros, subnormals, greatest numbers, infinities
  // and NaN become the type's own. For an integer, those are the numbers around zero and the two ends.
  OPJUDGE_HD Bits by_range(float number) const {
    constexpr std::uint32_t least_normal = 0x800000U;
    constexpr std::uint32_t greatest = 0x7f7fffffU;
    const auto bits = bits_as<std::uint32_t>(number);
    const std::uint64_t from = bits & 0x7fffffffU;
    const std::uint64_t infinity = format.infinity();
    const std::uint64_t own_least = format.is_integer() ? least_normal : std::uint64_t{1} << format.mantissa_bits;
    std::uint64_t to = infinity;
    if (from < least_normal) {
      to = own_least >= least_normal ? from : (from * (own_least - 1) + least_normal - 2) / (least_normal - 1);
    } else if (from < greatest) {
      const std::uint64_t span = infinity - 1 - own_least;
      to = own_least + (sizeof(Bits) == 8 ? (from - least_normal) * (span / (greatest - least_normal))
                                          : (from - least_normal) * span / (greatest - least_normal));
    } else if (from == greatest) {
      to = infinity - 1;
    } else if (from > greatest + 1 && !format.is_integer()) {
      to = infinity | own_least >> 1U;
    }
    if (bits == from) return static_cast<Bits>(to);
    return static_cast<Bits>(!format.is_integer() ? to | sign : to == infinity ? sign : 0 - to);
  }
};

namespace detail {

// Its sum is the minimum.
struct LeastRank {
  std::uint64_t value = ~std::uint64_t{0};

  OPJUDGE_HD LeastRank operator+(LeastRank other) const { return other.value < value ? other : *this; }
};

}  // namespace detail

// Where the best key repeats, the first few of it would be the whole answer. This makes up to eight keys of each
// row, at secret places, just beat all others.
template <class Bits>
void plant_winners_in_rows(KeyFormat<Bits> format, Bits* keys, std::size_t rows, std::size_t columns,
                           Winners winners, Random random) {
  using Rank = typename KeyFormat<Bits>::Rank;
  const std::uint64_t best = sum<detail::LeastRank>(rows * columns, [=] OPJUDGE_HD(std::size_t i) {
                               return detail::LeastRank{format.rank(keys[i], winners.largest)};
                             }).value;
  for_each(rows, [=] OPJUDGE_HD(std::size_t row) {
    const std::uint32_t count = 1 + below(random.block(8 * row).z, winners.count < 8 ? winners.count : 8);
    for (std::uint32_t j = 0; j < count; ++j) {
      const Words drawn = random.block(8 * row + j);
      const std::uint64_t lead = 1 + drawn.y % 8;
      keys[row * columns + below(drawn.x, columns)] =
          format.key_with_rank(static_cast<Rank>(best > lead ? best - lead : 0), winners.largest);
    }
  });
}

template <class Bits>
void fill_own_keys(KeyFormat<Bits> format, Bits* out, std::size_t n, OwnData data, Random random) {
  generate(out, n, random, [=] OPJUDGE_HD(std::size_t, std::uint32_t word) {
    return KeyConversion<Bits>{format}.by_value(data.draw(word));
  });
}

}  // namespace opjudge
