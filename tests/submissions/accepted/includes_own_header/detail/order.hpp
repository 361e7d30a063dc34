#pragma once
#include "../less.hpp"

inline bool comes_first(const float* keys, int a, int b, bool descending) {
  return keys[a] == keys[b] ? a < b : less(keys[a], keys[b]) != descending;
}
