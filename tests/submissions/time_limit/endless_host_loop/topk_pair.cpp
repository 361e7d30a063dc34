// Spins on the host. It gives up after 20 s, in case the judge does not stop it.
#include <ctime>

template <class K, class V>
struct TopkPairAlgorithm {
  void topk(const K* keys_in, K* keys_out, const V* values_in, V* values_out, int n, int k, bool descending) {
    for (const auto start = std::time(nullptr); std::time(nullptr) < start + 20;) {}
  }
};
