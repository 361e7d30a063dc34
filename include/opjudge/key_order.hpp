// The order of keys, and the first k of a stable sort by it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <opjudge/finding.hpp>
#include <opjudge/key_format.hpp>

namespace opjudge {

// A key's place as an integer, smaller first. -0 equals +0, and every NaN is above +Inf.
OPJUDGE_HD inline std::uint32_t key_rank(float key, bool descending) {
  return KeyFormat<std::uint32_t>{23}.rank(bits_as<std::uint32_t>(key), descending);
}

struct Pairs {
  const float* keys;
  const std::uint32_t* values;
  std::size_t size;
};

// Whether `claimed` begins a stable sort of `all`. For a right answer this takes one pass over the keys.
Finding check_sorted_prefix(Pairs all, Pairs claimed, bool descending);

struct PairsOfAnyType {
  const void* keys;
  const std::uint32_t* values;
  std::size_t size;
};

Finding check_sorted_prefix(KeyType type, PairsOfAnyType all, PairsOfAnyType claimed, bool descending);

// The first k keys of each row of a matrix, with their columns. The keys have at most 32 bits.
struct RowSelection {
  const void* keys;
  const void* keys_out;
  const std::int32_t* indices_out;
  std::size_t rows, columns, k;
  bool descending;
};

// Whether each row of the outputs begins a stable sort of that row. For a right answer this takes one pass.
Finding check_rows(KeyType type, const RowSelection& selection);

// As a message shows it.
std::string show_key(KeyType type, std::uint64_t bits);

}  // namespace opjudge
