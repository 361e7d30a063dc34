// Keeps a list of candidates, and trims it to the best k whenever it has doubled. The index breaks ties.
#include <algorithm>
#include <vector>

template <class K, class V>
struct TopkPairAlgorithm {
  void topk(const K* keys, K* keys_out, const V* values, V* values_out, int n, int k, bool descending) {
    const auto before = [&](int a, int b) {
      return keys[a] == keys[b] ? a < b : (keys[a] < keys[b]) != descending;
    };
    std::vector<int> best;
    for (int i = 0, kth = -1; i < n; ++i) {
      if (kth < 0 || before(i, kth)) best.push_back(i);
      if (std::ssize(best) < 2L * k) continue;
      std::nth_element(best.begin(), best.begin() + k - 1, best.end(), before);
      best.erase(best.begin() + k, best.end());
      kth = best.back();
    }
    std::partial_sort(best.begin(), best.begin() + k, best.end(), before);
    std::transform(best.begin(), best.begin() + k, keys_out, [&](int i) { return keys[i]; });
    std::transform(best.begin(), best.begin() + k, values_out, [&](int i) { return values[i]; });
  }
};
