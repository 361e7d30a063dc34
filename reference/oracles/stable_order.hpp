// The plain sequential statement of what sorting and selecting pairs means. It shares nothing with the checker.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numeric>
#include <type_traits>
#include <vector>

namespace opjudge::oracles {

template <class K, class V>
void first_of_stable_sort(const K* keys_in, K* keys_out, const V* values_in, V* values_out, std::size_t n,
                          std::size_t k, bool descending) {
  using Number = std::conditional_t<sizeof(K) == 2, float, K>;
  const auto less = [keys_in](std::size_t i, std::size_t j) {
    const auto a = static_cast<Number>(keys_in[i]);
    const auto b = static_cast<Number>(keys_in[j]);
    return a < b || (std::isnan(b) && !std::isnan(a));
  };
  std::vector<std::size_t> order(n);
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(),
                   [&](std::size_t a, std::size_t b) { return descending ? less(b, a) : less(a, b); });
  for (std::size_t i = 0; i < k; ++i) {
    keys_out[i] = keys_in[order[i]];
    values_out[i] = values_in[order[i]];
  }
}

}  // namespace opjudge::oracles
