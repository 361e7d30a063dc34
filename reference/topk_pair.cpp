// The default top-k on the CPU, by the contest's own method: allocate, copy, sort everything, copy out k.
#include "sort_copy.hpp"

template <class K, class V>
class TopkPairAlgorithm {
 public:
  void topk(const K* keys_in, K* keys_out, const V* values_in, V* values_out, int n, int k, bool descending) {
    reference::sort_copy(keys_in, keys_out, values_in, values_out, n, k, descending);
  }

  static const char* getImplementationStatus() { return "DEFAULT_REF_IMPL"; }
};
