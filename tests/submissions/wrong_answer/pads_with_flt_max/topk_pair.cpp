// Starts from k slots of FLT_MAX, which no infinity can displace.
#include <algorithm>
#include <cfloat>
#include <vector>

template <class K, class V>
struct TopkPairAlgorithm {
  void topk(const K* keys_in, K* keys_out, const V* values_in, V* values_out, int n, int k, bool descending) {
    const auto before = [&](int a, int b) { return keys_in[a] == keys_in[b] ? a < b : (keys_in[a] < keys_in[b]) != descending; };
    std::vector<int> order;
    for (int i = 0; i < n; ++i) order.push_back(i);
    std::partial_sort(order.begin(), order.begin() + k, order.end(), before);
    const K padding = descending ? -FLT_MAX : FLT_MAX;
    for (int i = 0; i < k; ++i) {
      const bool displaced = descending ? keys_in[order[i]] >= padding : keys_in[order[i]] <= padding;
      keys_out[i] = displaced ? keys_in[order[i]] : padding;
      values_out[i] = displaced ? values_in[order[i]] : 0;
    }
  }
};
