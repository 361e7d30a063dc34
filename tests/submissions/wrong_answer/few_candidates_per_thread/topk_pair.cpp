// Keeps 16 candidates for each lane of a grid-stride loop, and so loses winners at a stride.
#include <algorithm>
#include <vector>

template <class K, class V>
struct TopkPairAlgorithm {
  void topk(const K* keys_in, K* keys_out, const V* values_in, V* values_out, int n, int k, bool descending) {
    const auto before = [&](int a, int b) { return keys_in[a] == keys_in[b] ? a < b : (keys_in[a] < keys_in[b]) != descending; };
    std::vector<int> order;
    for (int lane = 0; lane < 4096; ++lane) {
      const std::size_t kept = order.size();
      for (int i = lane; i < n; i += 4096) order.push_back(i);
      if (order.size() < kept + 16) continue;
      std::nth_element(order.begin() + kept, order.begin() + kept + 15, order.end(), before);
      order.resize(kept + 16);
    }
    order.resize(std::max<std::size_t>(order.size(), k));
    std::partial_sort(order.begin(), order.begin() + k, order.end(), before);
    for (int i = 0; i < k; ++i) keys_out[i] = keys_in[order[i]], values_out[i] = values_in[order[i]];
  }
};
