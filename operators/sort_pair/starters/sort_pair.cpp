// Right and slow: sorts the indices.
#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

template <class K, class V>
class SortPairAlgorithm {
 public:
  void sort(const K* keys_in, K* keys_out, const V* values_in, V* values_out, int n, bool descending) {
    const auto less = [](K a, K b) {
      return a < b || (std::isnan(static_cast<double>(b)) && !std::isnan(static_cast<double>(a)));
    };
    std::vector<int> order(n);
    std::iota(order.begin(), order.end(), 0);
    std::sort(order.begin(), order.end(), [&](int a, int b) {
      if (less(keys_in[a], keys_in[b])) return !descending;
      return less(keys_in[b], keys_in[a]) ? descending : a < b;
    });
    for (int i = 0; i < n; ++i) {
      keys_out[i] = keys_in[order[i]];
      values_out[i] = values_in[order[i]];
    }
  }
};
