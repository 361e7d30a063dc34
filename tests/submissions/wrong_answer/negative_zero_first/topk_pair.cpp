// Orders keys by their bits, so that -0 comes before +0.
#include <algorithm>
#include <bit>
#include <vector>

template <class K, class V>
struct TopkPairAlgorithm {
  void topk(const K* keys_in, K* keys_out, const V* values_in, V* values_out, int n, int k, bool descending) {
    const auto rank = [&](int i) {
      const int bits = std::bit_cast<int>(keys_in[i]);
      return bits ^ (bits >> 31 & 0x7fffffff);
    };
    const auto before = [&](int a, int b) { return rank(a) == rank(b) ? a < b : (rank(a) < rank(b)) != descending; };
    std::vector<int> order;
    for (int i = 0; i < n; ++i) order.push_back(i);
    std::partial_sort(order.begin(), order.begin() + k, order.end(), before);
    for (int i = 0; i < k; ++i) keys_out[i] = keys_in[order[i]], values_out[i] = values_in[order[i]];
  }
};
