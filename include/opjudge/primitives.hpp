// What every back end supplies, so that an operator's generators and check are written once.
//
//   for_each(n, body)                        body(i) for each i below n, in any order
//   sum<T>(n, term)                          T{} + term(0) + ... + term(n - 1), grouped in any way
//   select_indices(n, wanted, out, limit)    stores the first `limit` indices that are wanted, in order, and
//                                            returns how many are wanted in all
//
// The functions passed run on the device: write them as `[=] OPJUDGE_HD(std::size_t i) { ... }`.
#pragma once

#include <cstdint>
#include <cstring>
#include <opjudge/backends/loops.hpp>
#include <opjudge/memory.hpp>

namespace opjudge {

// Thrust's stable sort by ascending key, in place.
void stable_sort_pairs(std::uint32_t* keys, std::uint32_t* values, std::size_t n);

// std::bit_cast for device code.
template <class To, class From>
OPJUDGE_HD To bits_as(From from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  memcpy(static_cast<void*>(&to), &from, sizeof to);
  return to;
}

}  // namespace opjudge
