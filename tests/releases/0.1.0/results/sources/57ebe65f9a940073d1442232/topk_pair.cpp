// Wrong: of equal keys, the later comes first.
#include <algorithm>
#include <numeric>
#include <vector>

template <class K, class V>
struct TopkPairAlgorithm {
  void topk(const K* keys, K* keys_out, const V* values, V* values_out, int n, int k, bool descending) {
    std::vector<int> order(n);
    std::iota(order.rbegin(), order.rend(), 0);
    std::stable_sort(order.begin(), order.end(),
                     [&](int a, int b) { return descending ? keys[a] > keys[b] : keys[a] < keys[b]; });
    for (int i = 0; i < k; ++i) keys_out[i] = keys[order[i]], values_out[i] = values[order[i]];
  }
};
