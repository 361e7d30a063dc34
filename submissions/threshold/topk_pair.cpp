// One pass with a running threshold: a key is kept only if it beats the k-th best so far.
#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

template <class K, class V>
class TopkPairAlgorithm {
 public:
  void topk(const K* keys_in, K* keys_out, const V* values_in, V* values_out, int n, int k, bool descending) {
    const K sign = descending ? -1 : 1;
    const auto count = static_cast<std::size_t>(k);
    kept_.clear();
    int i = 0;
    for (; i < k; ++i) kept_.emplace_back(sign * keys_in[i], i);
    K threshold = std::ranges::max(kept_).first;
    for (; i < n; ++i) {
      if (sign * keys_in[i] >= threshold) continue;  // a tie loses to the earlier key
      kept_.emplace_back(sign * keys_in[i], i);
      if (kept_.size() < 2 * count) continue;
      std::nth_element(kept_.begin(), kept_.begin() + k - 1, kept_.end());
      kept_.resize(count);
      threshold = kept_.back().first;
    }
    std::ranges::sort(kept_);
    for (std::size_t j = 0; j < count; ++j) {
      keys_out[j] = keys_in[kept_[j].second];
      values_out[j] = values_in[kept_[j].second];
    }
  }

 private:
  std::vector<std::pair<K, int>> kept_;
};
