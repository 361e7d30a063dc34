// Selects from two halves on OpenMP threads.
#include <algorithm>
#include <vector>

template <class K, class V>
struct TopkPairAlgorithm {
  void topk(const K* keys_in, K* keys_out, const V* values_in, V* values_out, int n, int k, bool descending) {
    const auto before = [&](int a, int b) { return keys_in[a] == keys_in[b] ? a < b : (keys_in[a] < keys_in[b]) != descending; };
    std::vector<int> order;
    std::vector<int> halves[2];
    const auto select = [&](int half) {
      std::vector<int>& own = halves[half];
      for (int i = half; i < n; i += 2) own.push_back(i);
      const std::size_t kept = std::min<std::size_t>(k, own.size());
      std::partial_sort(own.begin(), own.begin() + kept, own.end(), before);
      own.resize(kept);
    };
    #pragma omp parallel for
    for (int half = 0; half < 2; ++half) select(half);
    for (const auto& own : halves) order.insert(order.end(), own.begin(), own.end());
    order.resize(std::max<std::size_t>(order.size(), k));
    std::partial_sort(order.begin(), order.begin() + k, order.end(), before);
    for (int i = 0; i < k; ++i) keys_out[i] = keys_in[order[i]], values_out[i] = values_in[order[i]];
  }
};
