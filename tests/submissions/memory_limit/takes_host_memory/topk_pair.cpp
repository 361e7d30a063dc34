// Touches 2 GiB.
#include <vector>

template <class K, class V>
struct TopkPairAlgorithm {
  void topk(const K* keys_in, K* keys_out, const V* values_in, V* values_out, int n, int k, bool descending) {
    static std::vector<std::vector<char>> hoard;
    while (hoard.size() < 32) hoard.emplace_back(64 << 20, 1);
  }
};
