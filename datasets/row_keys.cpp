// Matrices of keys in which each row draws a character of its own. Only exactly rounded arithmetic is used, so
// every back end makes the same bits.
#include <algorithm>
#include <array>
#include <cmath>

#include "datasets/key_conversion.hpp"
#include "datasets/special.hpp"

namespace opjudge {
namespace {

// In the order of their datasets' names. `mixed` has all that come before it.
enum class RowKind : std::uint8_t { masked, sparse, tied, sorted, clustered, special, scaled, mixed, nan, uniform };
constexpr std::array<std::string_view, 10> row_datasets{"masked",  "sparse", "tied",  "sorted", "clustered",
                                                        "special", "scaled", "mixed", "nan",    "uniform"};

// From 1 to `most`, with each power of two about as likely.
OPJUDGE_HD std::uint32_t up_to(std::uint32_t most, std::uint32_t first_word, std::uint32_t second_word) {
  std::uint32_t octaves = 0;
  while (most >> octaves > 1) ++octaves;
  const std::uint32_t low = 1U << below(first_word, octaves + 1);
  return low + below(second_word, low < most - low + 1 ? low : most - low + 1);
}

struct RowCharacter {
  RowKind kind;
  std::uint32_t length;  // up to the number of columns
  std::uint32_t chance;  // of a key that stands out; about as many as are wanted do
  std::uint32_t word, flags;
};

struct RowMaker {
  std::uint32_t columns;
  Winners winners;

  OPJUDGE_HD RowCharacter draw(RowKind kind, Words a, Words b) const {
    const auto k = static_cast<std::uint32_t>(winners.count);
    const std::uint32_t spread = up_to(columns, a.x, a.y);
    const std::uint64_t standing_out = b.x % 4 == 0 ? spread : below(b.y, k + k / 2 + 1);
    return {kind == RowKind::mixed ? static_cast<RowKind>(below(a.z, static_cast<std::uint64_t>(RowKind::mixed)))
                                   : kind,
            a.w % 2 == 0 ? spread : 1 + below(a.y, columns),
            standing_out >= columns ? ~0U : static_cast<std::uint32_t>((standing_out << 32U) / columns), b.z, b.w};
  }

  // Keys within ±500, but for a run of them, or one in every so many, that beat them all.
  OPJUDGE_HD float clustered(const RowCharacter& row, std::uint32_t column, std::uint32_t word) const {
    const auto k = static_cast<std::uint32_t>(winners.count);
    const std::uint32_t shift = row.flags % 2 == 0 ? 0 : row.flags / 2 % 13;
    const std::uint32_t offset =
        row.word % 2 == 0 ? columns - 1 - column : column - below(row.word, columns - k + 1);
    const bool wins = offset >> shift < k && offset >> shift << shift == offset;
    return wins ? (winners.largest ? 800.F : -800.F) + 200 * signed_unit(word) : 500 * signed_unit(word);
  }

  // Consecutive floats, anywhere in their range.
  OPJUDGE_HD static float scaled(const RowCharacter& row, std::uint32_t word) {
    const std::uint32_t magnitude = below(row.word, 0x7f800000U) + (word >> (1 + row.flags / 2 % 31));
    return bits_as<float>(row.flags << 31U | magnitude % 0x7f800000U);
  }

  OPJUDGE_HD float key(const RowCharacter& row, std::uint32_t column, std::uint32_t word) const {
    const std::uint32_t other = word * 0x9e3779b9U;
    const float constant = 400 * signed_unit(row.word);
    switch (row.kind) {
      case RowKind::masked:
        return column + 1 < row.length || (column < row.length && row.flags % 2 == 0) ? 1000 * signed_unit(word)
                                                                                      : -INFINITY;
      case RowKind::sparse:
        return word < row.chance ? 1000 * signed_unit(other) : bits_as<float>((other & row.flags) & 0x80000000U);
      case RowKind::tied:
        if (row.flags % 2 == 0) return constant + 8 * static_cast<float>(below(word, 1 + row.flags / 2 % 16));
        return word < row.chance ? constant + 500 * signed_unit(other) : constant;
      case RowKind::sorted:
        return static_cast<float>(static_cast<double>(row.flags % 4 < 3 ? column : column % row.length) * 1200 /
                                      columns -
                                  600 + constant) *
               (row.word % 2 == 0 ? 1.F : -1.F);
      case RowKind::clustered:
        return clustered(row, column, word);
      case RowKind::special:
      case RowKind::nan:
        if (word < row.chance || row.flags % 4 == 0) return special_number(other, row.kind == RowKind::nan);
        return winners.largest ? -INFINITY : row.kind == RowKind::nan ? bits_as<float>(0x7fc00000U) : INFINITY;
      case RowKind::scaled:
        return scaled(row, word);
      default:
        return 1000 * signed_unit(word);
    }
  }
};

template <class Bits>
void fill_rows_of_kind(KeyFormat<Bits> format, Bits* out, std::size_t rows, RowMaker maker, RowKind kind,
                       Random random) {
  const Scratch<RowCharacter> storage(rows);
  RowCharacter* characters = storage.data();
  const Random of_rows = random.fork(0);
  for_each(rows, [=] OPJUDGE_HD(std::size_t row) {
    characters[row] = maker.draw(kind, of_rows.block(2 * row), of_rows.block(2 * row + 1));
  });
  generate(out, rows * maker.columns, random, [=] OPJUDGE_HD(std::size_t i, std::uint32_t word) {
    const std::size_t row = i / maker.columns;
    const RowCharacter character = characters[row];
    const float key = maker.key(character, static_cast<std::uint32_t>(i - row * maker.columns), word);
    const bool is_special = character.kind >= RowKind::special && character.kind != RowKind::uniform;
    return is_special ? KeyConversion<Bits>{format}.by_range(key) : KeyConversion<Bits>{format}.by_value(key);
  });
}

template <class Bits>
void fill_typed_rows(KeyType type, KeyFormat<Bits> format, std::size_t rows, std::size_t columns,
                     const Trial& trial, Winners winners) {
  auto* out = trial.out<Bits>(0);
  const Random random = trial.random.fork(0);
  const auto kind =
      static_cast<std::size_t>(std::ranges::find(row_datasets, trial.subject.dataset) - row_datasets.begin());
  const bool is_own = trial.own_data.values != nullptr;
  if (is_own) {
    fill_own_keys(format, out, rows * columns, trial.own_data, random);
  } else if (kind < row_datasets.size()) {
    fill_rows_of_kind(format, out, rows, {static_cast<std::uint32_t>(columns), winners}, static_cast<RowKind>(kind),
                      random);
  } else {
    fill_keys(type, out, rows * columns, trial, winners);
  }
  if (is_own || (sizeof(Bits) == 2 && trial.subject.dataset == "uniform"))
    plant_winners_in_rows(format, out, rows, columns, winners, trial.random.fork(4));
}

}  // namespace

void fill_rows_of_keys(KeyType type, std::size_t rows, std::size_t columns, const Trial& trial, Winners winners) {
  with_narrow_key_format(type, [&](auto format) { fill_typed_rows(type, format, rows, columns, trial, winners); });
}

}  // namespace opjudge
