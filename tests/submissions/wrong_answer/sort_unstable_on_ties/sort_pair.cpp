// Uses an unstable sort.
#include <algorithm>
#include <numeric>
#include <vector>

template <class K, class V>
struct SortPairAlgorithm {
  void sort(const K* keys_in, K* keys_out, const V* values_in, V* values_out, int n, bool descending) {
    std::vector<int> order(n);
    std::iota(order.begin(), order.end(), 0);
    std::sort(order.begin(), order.end(), [&](int a, int b) { return descending ? keys_in[b] < keys_in[a] : keys_in[a] < keys_in[b]; });
    for (int i = 0; i < n; ++i) keys_out[i] = keys_in[order[i]], values_out[i] = values_in[order[i]];
  }
};
