// Tells whether a key's rank is in a range, in a third of the instructions that working out the rank takes.
#pragma once

#include <algorithm>
#include <opjudge/key_format.hpp>
#include <optional>

namespace opjudge {

// With the magnitude of each negative float inverted, the keys count upwards modulo their size: -Inf to -0, +0 to
// +Inf, and then every NaN. So the keys of any range of ranks are one run of that count.
template <class Bits>
class KeyRange {
 public:
  using Format = KeyFormat<Bits>;
  using Rank = typename Format::Rank;

  // Nothing if no key has a rank from `low` to `high`.
  static std::optional<KeyRange> of_ranks(Format format, bool descending, Rank low, Rank high) {
    const Rank least = descending ? Format::last_rank - high : low;
    const Rank greatest = descending ? Format::last_rank - low : high;
    if (format.is_integer()) return KeyRange(0, least ^ Format::sign, greatest - least);
    const Rank before = floats_below(format, least);
    if (greatest != Format::last_rank && floats_below(format, greatest + 1) == before) return std::nullopt;
    const Rank last = greatest == Format::last_rank ? Format::last_rank : floats_below(format, greatest + 1) - 1;
    const Rank negative_infinity = ~format.infinity();
    return KeyRange(Format::sign - 1, negative_infinity + before, last - before);
  }

  OPJUDGE_HD bool contains(Rank key) const {
    const Rank counted = (key & Format::sign) != 0 ? key ^ inverted_ : key;
    return ((counted - first_) & Format::last_rank) <= span_;
  }

 private:
  KeyRange(Rank inverted, Rank first, Rank span) : inverted_(inverted), first_(first), span_(span) {}

  // How many bit patterns have a smaller rank in ascending order. The two zeros share one.
  static Rank floats_below(Format format, Rank rank) {
    const Rank of_negative_infinity = Format::sign - format.infinity();
    if (rank <= of_negative_infinity) return 0;
    const Rank numbers = 2 * (format.infinity() + 1);
    return std::min<Rank>(rank - of_negative_infinity + (rank > Format::sign ? 1 : 0), numbers);
  }

  Rank inverted_, first_, span_;
};

}  // namespace opjudge
