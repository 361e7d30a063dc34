// Sorts only the first k indices, with the index as the tie-break.
#include <algorithm>
#include <numeric>
#include <vector>

template <class K, class V>
struct TopkPairAlgorithm {
  void topk(const K* keys, K* keys_out, const V* values, V* values_out, int n, int k, bool descending) {
    std::vector<unsigned> order(static_cast<unsigned>(n));
    std::iota(order.begin(), order.end(), 0U);
    std::partial_sort(order.begin(), order.begin() + k, order.end(), [&](unsigned a, unsigned b) {
      return keys[a] == keys[b] ? a < b : (keys[a] < keys[b]) != descending;
    });
    std::transform(order.begin(), order.begin() + k, keys_out, [&](unsigned i) { return keys[i]; });
    std::transform(order.begin(), order.begin() + k, values_out, [&](unsigned i) { return values[i]; });
  }
};
