// Sleeps for 20 s in a static constructor.
#include <unistd.h>

static const unsigned slept = sleep(20);

template <class K, class V>
struct TopkPairAlgorithm {
  void topk(const K* keys_in, K* keys_out, const V* values_in, V* values_out, int n, int k, bool descending) {
  }
};
