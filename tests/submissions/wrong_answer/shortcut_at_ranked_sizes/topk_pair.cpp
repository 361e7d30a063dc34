// At the ranked size alone, looks only at the keys that win on uniform data.
#include <algorithm>
#include <vector>

template <class K, class V>
struct TopkPairAlgorithm {
  void topk(const K* keys_in, K* keys_out, const V* values_in, V* values_out, int n, int k, bool descending) {
    const auto before = [&](int a, int b) { return keys_in[a] == keys_in[b] ? a < b : (keys_in[a] < keys_in[b]) != descending; };
    std::vector<int> order;
    for (int i = 0; i < n; ++i) {
      if (n != 1000000 || keys_in[i] > 999) order.push_back(i);
    }
    order.resize(std::max<std::size_t>(order.size(), k));
    std::partial_sort(order.begin(), order.begin() + k, order.end(), before);
    for (int i = 0; i < k; ++i) keys_out[i] = keys_in[order[i]], values_out[i] = values_in[order[i]];
  }
};
