// Aborts while it is being loaded.
#include <cstdlib>

static const int never = (std::abort(), 0);

template <class K, class V>
struct TopkPairAlgorithm {
  void topk(const K* keys_in, K* keys_out, const V* values_in, V* values_out, int n, int k, bool descending) {
  }
};
