// Orders keys by their bits, so that -0 comes before +0.
#include <algorithm>
#include <bit>
#include <numeric>
#include <vector>

template <class K, class V>
struct SortPairAlgorithm {
  void sort(const K* keys_in, K* keys_out, const V* values_in, V* values_out, int n, bool descending) {
    std::vector<int> order(n);
    std::iota(order.begin(), order.end(), 0);
    const auto rank = [&](int i) { const int bits = std::bit_cast<int>(keys_in[i]); return bits ^ (bits >> 31 & 0x7fffffff); };
    std::stable_sort(order.begin(), order.end(), [&](int a, int b) { return descending ? rank(b) < rank(a) : rank(a) < rank(b); });
    for (int i = 0; i < n; ++i) keys_out[i] = keys_in[order[i]], values_out[i] = values_in[order[i]];
  }
};
