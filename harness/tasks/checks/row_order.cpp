// Checks the first k keys of each row without selecting any. If a row's k outputs are its own keys, in strict
// order, and no other key of the row comes before the last of them, they are its first k.
#include <algorithm>
#include <numeric>
#include <opjudge/key_order.hpp>

namespace opjudge {
namespace {

template <class Bits>
struct Rows {
  RowSelection of;
  KeyFormat<Bits> format;

  OPJUDGE_HD const Bits* keys(std::size_t row) const {
    return static_cast<const Bits*>(of.keys) + row * of.columns;
  }
  OPJUDGE_HD const Bits* keys_out() const { return static_cast<const Bits*>(of.keys_out); }
  // A key's rank above its column.
  OPJUDGE_HD std::uint64_t tag(Bits key, std::size_t column) const {
    return std::uint64_t{format.rank(key, of.descending)} << 32U | column;
  }
  OPJUDGE_HD std::size_t column_at(std::size_t place) const {
    return static_cast<std::uint32_t>(of.indices_out[place]);
  }
  OPJUDGE_HD std::uint64_t tag_at(std::size_t place) const { return tag(keys_out()[place], column_at(place)); }
};

template <class Bits>
detail::Tally foreign_or_disordered(Rows<Bits> all) {
  return sum<detail::Tally>(all.of.rows * all.of.k, [=] OPJUDGE_HD(std::size_t place) {
    const std::size_t row = place / all.of.k;
    const std::size_t column = all.column_at(place);
    const bool is_right = column < all.of.columns && all.keys(row)[column] == all.keys_out()[place] &&
                          (place == row * all.of.k || all.tag_at(place - 1) < all.tag_at(place));
    return is_right ? detail::Tally{} : detail::Tally{1, row};
  });
}

// In the rows before `end`: the keys that come no later than their row's last output.
template <class Bits>
std::size_t count_within_last(Rows<Bits> all, std::size_t end) {
  constexpr std::size_t run = 32;  // keys for each division
  const std::size_t runs = (all.of.columns + run - 1) / run;
  return sum<std::size_t>(end * runs, [=] OPJUDGE_HD(std::size_t i) {
    const std::size_t row = i / runs;
    const std::size_t first = (i - row * runs) * run;
    const std::size_t last_column = first + run < all.of.columns ? first + run : all.of.columns;
    const std::uint64_t last = all.tag_at((row + 1) * all.of.k - 1);
    std::size_t count = 0;
    for (std::size_t column = first; column < last_column; ++column)
      count += all.tag(all.keys(row)[column], column) <= last ? 1U : 0U;
    return count;
  });
}

// That row is known to be wrong.
template <class Bits>
Finding describe_row(KeyType type, Rows<Bits> all, std::size_t row) {
  const std::size_t k = all.of.k;
  const std::vector<Bits> keys = to_host(all.keys(row), all.of.columns);
  const std::vector<Bits> keys_out = to_host(all.keys_out() + row * k, k);
  const std::vector<std::int32_t> indices_out = to_host(all.of.indices_out + row * k, k);
  std::vector<std::uint64_t> tags(keys.size());
  for (std::size_t column = 0; column < keys.size(); ++column) tags[column] = all.tag(keys[column], column);
  std::partial_sort(tags.begin(), tags.begin() + static_cast<std::ptrdiff_t>(k), tags.end());
  for (std::size_t j = 0;; ++j) {
    const auto due = static_cast<std::uint32_t>(tags.at(j));
    const std::string place = std::string("[") + std::to_string(row) + ", " + std::to_string(j) + "] is ";
    if (keys_out.at(j) != keys[due])
      return {"keys_out" + place + show_key(type, keys_out[j]) + " but should be " + show_key(type, keys[due]) +
                  ", from column " + std::to_string(due),
              row * k + j};
    if (static_cast<std::uint32_t>(indices_out[j]) != due)
      return {"indices_out" + place + std::to_string(indices_out[j]) + " but should be " + std::to_string(due),
              row * k + j};
  }
}

template <class Bits>
Finding check_rows_of(KeyType type, KeyFormat<Bits> format, const RowSelection& selection) {
  const Rows<Bits> all{selection, format};
  // Each row before this one has at least k keys within its last output, so a surplus cannot be hidden.
  std::size_t first_wrong = std::min(foreign_or_disordered(all).first, selection.rows);
  const auto has_surplus = [&](std::size_t end) { return count_within_last(all, end) != end * selection.k; };
  if (has_surplus(first_wrong)) {
    --first_wrong;
    for (std::size_t right = 0; right < first_wrong;) {
      const std::size_t middle = (right + first_wrong) / 2;
      has_surplus(middle + 1) ? first_wrong = middle : right = middle + 1;
    }
  }
  return first_wrong == selection.rows ? Finding{} : describe_row(type, all, first_wrong);
}

}  // namespace

Finding check_rows(KeyType type, const RowSelection& selection) {
  return with_narrow_key_format(type, [&](auto format) { return check_rows_of(type, format, selection); });
}

}  // namespace opjudge
